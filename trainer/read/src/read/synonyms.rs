//! Reads a sheet of words and phrases that mean the same, a group on each row.

use std::collections::HashSet;

use super::table::{Row, Table};
use super::{ReadOptions, Source, tidy};
use crate::{Result, require};

/// What a header may call a column of words, without any number or plural ending.
const WORD_COLUMNS: &str = "word term phrase keyword name group canonical value alias alternative \
    variant equivalent abbreviation meaning mean sameas alsocalled alsoknownas otherword";
/// The same of columns that are not read.
const OTHER_COLUMNS: &str = "# id note comment remark description category";

/// The groups in file order, each of two or more different entries.
pub fn read(source: &Source, options: &ReadOptions) -> Result<Vec<Vec<String>>> {
    let options = options.of_sheet(source.name());
    let table = Table::read_ragged(source, &options, "Synonyms")?;
    // Only titles, which have one cell, stand above a header.
    let titles = table.rows.iter().take_while(|r| r.columns().count() == 1);
    let top = table.rows.iter().take(titles.count() + 1);
    let header = top.clone().rposition(is_header);
    let unread = header.map_or(HashSet::new(), |header| {
        let row = &table.rows[header];
        row.columns()
            .filter(|&column| is_named(row, column, OTHER_COLUMNS))
            .collect()
    });

    let mut groups = Vec::new();
    for row in &table.rows[header.map_or(0, |header| header + 1)..] {
        let mut group = Vec::new();
        for column in row.columns().filter(|column| !unread.contains(column)) {
            group.extend(
                table
                    .list(source, row, column)?
                    .into_iter()
                    .flat_map(entries),
            );
        }
        let mut seen = HashSet::from([String::new()]);
        group.retain(|entry| seen.insert(entry.to_lowercase()));
        if group.len() > 1 && !group[0].starts_with('#') {
            groups.push(group);
        }
    }
    require!(
        !groups.is_empty(),
        Input,
        "{} holds no synonyms. Write words that mean the same on one row, as in: ER, emergency room",
        source.name()
    );
    Ok(groups)
}

fn name(row: &Row, column: usize) -> String {
    tidy::column_key(row.cell(column).as_text().unwrap_or_default())
}

fn is_named(row: &Row, column: usize, names: &str) -> bool {
    let name = name(row, column);
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let mut endings = names
        .split(' ')
        .filter_map(|known| name.strip_prefix(known));
    endings.any(|ending| matches!(ending, "" | "s" | "es"))
}

fn is_header(row: &Row) -> bool {
    let is_usual =
        |column| is_named(row, column, WORD_COLUMNS) || is_named(row, column, OTHER_COLUMNS);
    // A lone "Notes" may be a heading between groups.
    row.columns()
        .any(|column| name(row, column).starts_with("synonym"))
        || row.columns().count() > 1 && row.columns().all(is_usual)
}

/// Cuts an item of a list at whatever else people put between words, but not within "1,5".
fn entries(item: &str) -> Vec<String> {
    let item = item.replace("=>", "=");
    let is_digit = |c: char| c.is_ascii_digit();
    let cuts = item.match_indices([',', '，', '、', '،', '\t', '|', '=']);
    let cuts = cuts.filter(|&(at, mark)| {
        mark != "," || !(item[..at].ends_with(is_digit) && item[at + 1..].starts_with(is_digit))
    });
    let mut start = 0;
    let entry = |(at, mark): (usize, &str)| {
        tidy::line(&item[std::mem::replace(&mut start, at + mark.len())..at])
    };
    cuts.chain([(item.len(), "")]).map(entry).collect()
}

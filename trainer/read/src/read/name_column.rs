//! Finds the header of a directory, and the columns that hold what visitors call each row.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::names::{A_NAME, is_in, one_language};
use super::table::{Cell, Header, Table, Wanted};
use super::{ReadOptions, Source, tidy};

const FULL: &str = "fullname displayname nomcomplet nombrecompleto nomecompleto vollständigername";
const FIRST: &str = "firstname firstnames givenname givennames forename forenames fname first vorname \
    prénom prenom voornaam förnamn fornavn etunimi imię 名";
const LAST: &str = "surname lastname familyname lname last nachname familienname nomdefamille \
    apellido apellidos cognome sobrenome achternaam efternamn etternavn sukunimi nazwisko фамилия 姓";

/// What a directory lists, which may head the column of its names.
const THINGS: &str = "person people staff employee doctor physician teacher lecturer professor faculty \
    room roomno roomnumber roomid place location department service facility venue building ward clinic \
    shop store business company tenant exhibit item product title raum salle sala";

/// A name of these kinds is not what visitors say.
const OTHER_KINDS: &str =
    "user file host nick short middle login image photo father fathers mother mothers";

/// Reads `source` under the first row that has a plain "name" or, failing that, anything like one.
pub(super) fn table(source: &Source, options: &ReadOptions) -> Result<Table> {
    let read = |is_header: &dyn Fn(&Header) -> bool| {
        let columns = "the column of what visitors call each row. Call it name, or choose it with --name-column";
        Table::read(source, options, &Wanted { is_header, columns })
    };
    let given = options.name_column.as_deref();
    read(&|header| header.has(given.unwrap_or("name"))).or_else(|_| {
        read(&|header| {
            let keys = keys(header);
            let is_alone = keys.iter().filter(|own| !own.is_empty()).count() < 2;
            keys.iter().any(|key| {
                // By itself, "Staff" is a title.
                is_in(A_NAME, key)
                    || kind(key).is_some()
                    || !is_alone && (is_thing(key) || is_in(LAST, key))
            })
        })
    })
}

/// The one column of names, or those of the first names and the surnames.
pub(super) fn choose(source: &Source, table: &Table, options: &ReadOptions) -> Result<Vec<usize>> {
    let (header, place) = (&table.header, source.place(table.header.line));
    // An option that several tables share is meant for those that need it.
    if let Some(given) = options
        .name_column
        .as_ref()
        .filter(|own| header.has(own) || !header.has("name"))
    {
        return Ok(vec![header.require(given).context(place)?]);
    }
    header.first_of(&["name"], &[]).context(place.clone())?;
    let keys = keys(header);
    let find = |prefix: &str, words: &str| {
        let position = |word| {
            keys.iter()
                .position(|key| key.strip_prefix(prefix) == Some(word))
        };
        words.split_whitespace().find_map(position)
    };
    let person = |prefix: &str| match [A_NAME, FIRST, LAST].map(|words| find(prefix, words)) {
        // Beside one half of a name, "Name" is the other half.
        [Some(first), None, Some(last)] | [Some(last), Some(first), None] => {
            Some(vec![first, last])
        }
        [Some(name), ..] if prefix.is_empty() => Some(vec![name]),
        [_, Some(first), Some(last)] if find(prefix, FULL).is_none() => Some(vec![first, last]),
        _ => find(prefix, FULL).map(|full| vec![full]),
    };
    if let Some(columns) = person("") {
        return Ok(columns);
    }
    // A name tells most rows apart, where a building's does not.
    let named = (0..keys.len()).filter(|&own| kind(&keys[own]).is_some() || is_thing(&keys[own]));
    let mut likely =
        Vec::from_iter(named.filter(|&own| 2 * table.distinct(own) > table.rows.len()));
    let stem = tidy::column_key(
        &Path::new(source.name())
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy(),
    );
    let is_subject = |own: usize| {
        let thing = kind(&keys[own]).unwrap_or(&keys[own]);
        stem.strip_prefix(thing)
            .is_some_and(|rest| matches!(rest, "" | "s" | "es"))
    };
    let is_worded = |own: usize| {
        let texts = table.column(own).filter_map(Cell::as_text);
        2 * texts.filter(|text| text.contains(char::is_numeric)).count() < table.rows.len()
    };
    // "Department, Contact name" may list either. "Staff name, Department" lists the staff.
    let leftmost = likely.iter().copied().find(|&own| is_worded(own));
    let is_name = |own: usize| {
        kind(&keys[own]).is_some() && leftmost.is_some_and(|own| kind(&keys[own]).is_some())
    };
    for is_better in [&is_subject as &dyn Fn(usize) -> bool, &is_worded, &is_name] {
        if likely.iter().any(|&own| is_better(own)) {
            likely.retain(|&own| is_better(own));
        }
    }
    // As in `staff_first_name` and `staff_last_name`.
    let prefix = |&own: &usize| {
        ["firstname", "fname", "surname", "lastname"]
            .iter()
            .find_map(|half| keys[own].strip_suffix(half))
    };
    match (
        likely.first().and_then(prefix).and_then(person),
        &likely[..],
    ) {
        (Some(halves), _) => Ok(halves),
        (_, [_]) => Ok(likely),
        _ => bail!(
            "{place}: cannot tell which column holds what visitors call each row: {}. Call it \
             name, or choose it with --name-column",
            header.listed()
        ),
    }
}

/// A row's name, from its cells in those columns. A part that the other has already is not repeated.
pub(super) fn joined(columns: &[usize], cells: &[String]) -> String {
    let has = |whole: &str, part: &str| {
        format!(" {whole} ")
            .replace(',', " ")
            .contains(&format!(" {part} "))
    };
    match Vec::from_iter(columns.iter().map(|&own| &*cells[own]))[..] {
        [first, last] if first != last && has(first, last) => first.into(),
        [first, last] if first != last && has(last, first) => last.into(),
        ref parts => parts.join(" ").trim().into(),
    }
}

fn keys(header: &Header) -> Vec<String> {
    Vec::from_iter(
        header
            .names
            .iter()
            .map(|own| tidy::column_key(one_language(own))),
    )
}

fn is_thing(key: &str) -> bool {
    is_in(THINGS, key.strip_suffix('s').unwrap_or(key))
}

/// What a `key` such as `roomname` or `nameofthedoctor` is the name of.
fn kind(key: &str) -> Option<&str> {
    let after = key.strip_prefix("nameofthe").or(key.strip_prefix("nameof"));
    let kind = after
        .or(key.strip_suffix("name"))
        .or(key.strip_suffix("names"));
    kind.filter(|own| !is_in(OTHER_KINDS, own))
}

//! Pairs days with their hours, and writes them in OpenStreetMap's syntax.

use super::Unclear;
use super::items::Item;

const DAYS: [&str; 7] = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"];
const EVERY_DAY: u8 = 0x7F;

type Spans = Vec<(u32, u32)>;

/// Some days, and their hours.
#[derive(Clone, Default)]
struct Rule {
    seasons: Vec<String>,
    dates: Vec<String>,
    days: u8,
    /// `None` until they are read, and empty for "closed".
    spans: Option<Spans>,
    /// Whether the hours come before the days.
    is_reversed: bool,
}

impl Rule {
    fn has_days(&self) -> bool {
        self.days != 0 || !self.seasons.is_empty() || !self.dates.is_empty()
    }

    fn is_open(&self) -> bool {
        self.spans.as_ref().is_some_and(|own| !own.is_empty())
    }
}

fn rules(items: &[Item]) -> Result<Vec<Rule>, Unclear> {
    let (mut rules, mut rule) = (Vec::<Rule>::new(), Rule::default());
    // The season of the rules so far, and whether it stands as a heading above them.
    let (mut season, mut is_headed) = (Vec::new(), false);
    for (at, item) in items.iter().chain([&Item::Stop]).enumerate() {
        let is_whole = rule.spans.is_some() && rule.has_days();
        let ends_rule = match item {
            Item::And | Item::Colon => false,
            Item::Stop | Item::Closed => rule.spans.is_some(),
            Item::Span(..) => {
                rule.spans.is_some() && (!rule.is_open() || is_whole && rule.is_reversed)
            }
            // In "closed Sunday, Monday 9-5" the Monday goes with what follows it.
            _ => is_whole && (!rule.is_reversed || items.get(at + 1).is_some_and(Item::is_state)),
        };
        if ends_rule {
            if !rule.seasons.is_empty() {
                season = if rule.days == 0 {
                    Vec::new()
                } else {
                    rule.seasons.clone()
                };
            } else if rule.days != 0 && rule.dates.is_empty() && !season.is_empty() {
                if !is_headed {
                    return Err("it is unclear which days the months go with. Put a colon after the months, or name them before each day".into());
                }
                rule.seasons.clone_from(&season);
            }
            rules.push(std::mem::take(&mut rule));
        }
        match item {
            Item::Days(days) => rule.days |= days,
            Item::Season(own) => {
                rule.seasons.push(own.clone());
                let next = items[at..]
                    .iter()
                    .find(|own| !matches!(own, Item::Season(_) | Item::And));
                is_headed = matches!(next, Some(Item::Colon | Item::Stop));
            }
            Item::Dates(own) => rule.dates.push(own.clone()),
            Item::Span(opens, closes) => rule.spans.get_or_insert_default().push((*opens, *closes)),
            Item::Closed => rule.spans = Some(Vec::new()),
            Item::And | Item::Colon | Item::Stop => {}
        }
        rule.is_reversed |= item.is_state() && !rule.has_days();
    }
    if rule.has_days() || rules.iter().skip(1).any(|own| !own.has_days()) {
        return Err("it is unclear which hours go with which days. Write each day or date before its hours, with semicolons between".into());
    }
    Ok(rules)
}

/// Each day's hours, or `None` where `rules` do not name it. A rule for fewer days is an exception
/// to one for more.
fn week(mut rules: Vec<(u8, &Spans)>) -> Result<[Option<Spans>; 7], Unclear> {
    rules.sort_by_key(|own| std::cmp::Reverse(own.0.count_ones()));
    let (mut week, mut sources) = ([const { None::<Spans> }; 7], [0; 7]);
    for (days, spans) in rules {
        for day in (0..7).filter(|day| days >> day & 1 != 0) {
            let (old, is_same) = (
                week[day].take(),
                std::mem::replace(&mut sources[day], days) == days,
            );
            let Some(old) = old else {
                week[day] = Some(spans.clone());
                continue;
            };
            let overlaps = |own: &(u32, u32)| old.iter().any(|old| own.0 < old.1 && old.0 < own.1);
            let replaces = old.is_empty() || spans.is_empty() || spans.iter().any(overlaps);
            if replaces == is_same {
                return Err(format!(
                    "{} has two different sets of hours. Give each day all its hours in one place",
                    super::list("en", "days")[day]
                        .split(',')
                        .next()
                        .unwrap_or_default()
                ));
            }
            week[day] = Some(if replaces {
                spans.clone()
            } else {
                [&old[..], spans].concat()
            });
        }
    }
    Ok(week)
}

fn times(spans: &Spans) -> String {
    let time = |minutes: u32| format!("{:02}:{:02}", minutes / 60, minutes % 60);
    let all = Vec::from_iter(
        spans
            .iter()
            .map(|own| format!("{}-{}", time(own.0), time(own.1))),
    );
    if all.is_empty() {
        "off".into()
    } else {
        all.join(",")
    }
}

/// `None` if the items never say when it is open, and so say nothing of most days.
pub(super) fn syntax(items: &[Item]) -> Result<Option<String>, Unclear> {
    if !items.iter().any(|own| matches!(own, Item::Span(..))) {
        return Ok(None);
    }
    let rules = rules(items)?;
    let is_weekly = |own: &&Rule| own.dates.is_empty() || own.days != 0 && !own.is_open();
    let usual = |own: &&Rule| own.seasons.is_empty() && is_weekly(own);
    let open_days = rules
        .iter()
        .filter(usual)
        .filter(|own| own.is_open())
        .fold(0, |all, own| all | own.days);
    if !rules
        .iter()
        .any(|own| own.is_open() && own.dates.is_empty())
    {
        return Ok(None);
    }
    let mut seasons = vec![Vec::new()];
    for rule in rules.iter().filter(is_weekly) {
        seasons.extend((!seasons.contains(&rule.seasons)).then(|| rule.seasons.clone()));
    }
    let mut all = Vec::new();
    for season in seasons {
        // "Mon-Fri 9-5; Jul-Aug 10-4" does not open on a Sunday in July.
        let unnamed = Some(open_days)
            .filter(|&own| own != 0 && !season.is_empty())
            .unwrap_or(EVERY_DAY);
        let own = rules
            .iter()
            .filter(is_weekly)
            .filter(|own| own.seasons == season);
        let days = |own: &Rule| match own.days {
            0 if own.is_open() => unnamed,
            0 => EVERY_DAY,
            days => days,
        };
        let week = week(
            own.filter_map(|own| Some((days(own), own.spans.as_ref()?)))
                .collect(),
        )?;
        let (season, named) = (
            season.join(","),
            DAYS.iter()
                .zip(&week)
                .filter_map(|own| Some((*own.0, own.1.as_ref()?))),
        );
        // After a comma a rule adds to the others, and so leaves the night before as it is.
        let open = named
            .clone()
            .filter(|own| !own.1.is_empty())
            .map(|own| format!("{season} {} {}", own.0, times(own.1)));
        let cleared = (!season.is_empty()).then(|| {
            format!(
                "{season} {} off",
                Vec::from_iter(named.map(|own| own.0)).join(",")
            )
        });
        all.push(
            Vec::from_iter(
                cleared
                    .into_iter()
                    .chain(open)
                    .map(|own| own.trim().to_owned()),
            )
            .join(", "),
        );
    }
    let mut dated = Vec::from_iter(
        rules
            .iter()
            .flat_map(|rule| rule.dates.iter().map(move |own| (own, rule))),
    );
    // A single date is an exception to a range.
    dated.sort_by_key(|own| !own.0.contains('-') || own.0.starts_with("easter"));
    all.extend(dated.iter().map(|(date, rule)| {
        format!(
            "{date} {}",
            rule.spans.as_ref().map(times).unwrap_or_default()
        )
    }));
    all.retain(|own| !own.is_empty());
    Ok(Some(all.join("; ")))
}

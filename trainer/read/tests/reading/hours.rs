//! Opening hours and dates, as people write them.

use chrono::{Days, NaiveDate};
use hcnn_read::read::hours::{Schedule, date};

use crate::{assert_refuses, read};

/// A cell, a first day, and the hours of that day and the next ones.
const SCHEDULES: &str = "
Mon-Fri 9am-8pm; Sat 10:00-16:00; 25 Dec closed > 2027-12-23 > 9-20 | 9-20 | | | 9-20
Mo-Fr 09:00-12:00,13:00-17:30; Sa off > 2027-03-05 > 9-12 13-17:30 | |
Mo-Su 10:00-18:00; Mo[1] off; easter off > 2027-03-27 > 10-18 | | 10-18
Fri 10pm-2am; Sat 10am-4pm > 2027-03-05 > 22-24 | 0-2 10-16 |
24 hours > 2027-03-05 > 0-24 | 0-24
24/7 > 2027-03-05 > 0-24 | 0-24
Open 24 hours, closed Christmas Day > 2027-12-24 > 0-24 | | 0-24
MONDAY TO FRIDAY: 8.30 a.m. – 5 p.m.\\nSaturday: 9 am to noon\\nSunday: Closed > 2027-03-05 > 8:30-17 | 9-12 |
Daily 9-5 > 2027-03-06 > 9-17 | 9-17
9:00-5:00 weekdays > 2027-03-05 > 9-17 |
Mon-Fri 9-12, 2-5 > 2027-03-05 > 9-12 14-17 |
Tue & Thu 2-5pm > 2027-03-02 > 14-17 | | 14-17
Mon, Wed, Fri 0900-1700 > 2027-03-01 > 9-17 | | 9-17
Fri-Mon 11am-midnight > 2027-03-06 > 11-24 | 11-24 | 11-24 |
Daily 10am-6pm, closed Mondays > 2027-03-07 > 10-18 | | 10-18
Closed Sunday, Mon-Sat 9am-5pm > 2027-03-06 > 9-17 | | 9-17
Mon-Fri 9am-5pm; Thu 9am-8pm > 2027-03-03 > 9-17 | 9-20 | 9-17
Mon 9-12; Mon 14-17 > 2027-03-01 > 9-12 14-17 |
25 Dec closed; daily 9am-5pm > 2027-12-24 > 9-17 | | 9-17
Daily 9am-5pm; 24 Dec - 2 Jan closed; Dec 31st 9am-1pm > 2027-12-30 > | 9-13 | | | 9-17
Daily 9am-5pm. Closed 25 and 26 December, Jan 1 > 2027-12-24 > 9-17 | | | 9-17
Daily 9am-5pm; Dec 24-26 closed > 2027-12-23 > 9-17 | | | | 9-17
Daily 9am-5pm; 25/12 closed; 12/26/2027 closed; 2027-12-28 closed > 2027-12-25 > | | 9-17 | | 9-17
Daily 9am-5pm; 29 Feb closed > 2028-02-28 > 9-17 | | 9-17
Daily 9am-5pm; Good Friday, Easter Monday closed > 2027-03-26 > | 9-17 | 9-17 |
Apr-Sep: Mon-Fri 9am-6pm; Sat 10am-4pm; Oct-Mar: Mon-Fri 10am-3pm > 2027-09-25 > 10-16 | | 9-18 | 9-18 | 9-18 | 9-18 | 10-15 |
Mon-Fri 9am-5pm; Jul-Aug 10am-4pm > 2027-06-30 > 9-17 | 10-16 | 10-16 |
1 Apr - 30 Sep 9am-6pm; 1 Oct - 31 Mar 10am-4pm > 2027-09-30 > 9-18 | 10-16
Daily 9am-5pm; August closed > 2027-07-31 > 9-17 |
du lundi au vendredi de 9h à 12h30 et de 14h à 18h > 2027-03-05 > 9-12:30 14-18 |
Mo.-Fr. 8-18 Uhr, Sa 9.30 bis 13 Uhr; 25.12. geschlossen > 2027-12-17 > 8-18 | 9:30-13 |
lunes a viernes de 9:00 a 14:00 > 2027-03-05 > 9-14 |";

fn hours(schedule: &Schedule, day: NaiveDate) -> String {
    let time = |own: u16| format!("{}:{:02}", own / 60, own % 60).replace(":00", "");
    Vec::from_iter(schedule.on(day).iter().map(|own| own.map(time).join("-"))).join(" ")
}

#[test]
fn a_schedule_is_read_as_it_is_meant() {
    let mut faults = Vec::new();
    for line in SCHEDULES.lines().skip(1) {
        let [cell, first, days] = Vec::from_iter(line.split('>').map(str::trim))[..] else {
            panic!("{line}");
        };
        let (first, days) = (
            date(first).unwrap(),
            Vec::from_iter(days.split('|').map(str::trim)),
        );
        let found = Schedule::parse(&cell.replace("\\n", "\n")).map(|own| {
            let day = |at| hours(own.as_ref().expect(cell), first + Days::new(at as u64));
            Vec::from_iter((0..days.len()).map(day))
        });
        if !found.as_ref().is_ok_and(|own| *own == days) {
            faults.push(format!("{cell}: {found:?}"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn what_the_calendar_cannot_settle_stays_text() {
    let cells = "By appointment|Mon-Fri 9-5, closed bank holidays|Mo-Fr 09:00-17:00; PH off|sunrise-sunset|\
        Mo-Fr 17:00+|Closed Sundays|24 Dec 9am-1pm|Term time 9am-3pm|Mon-Fri 9am-5pm except Wed|37|Mon 25:00-26:00|\
        9 to 5|8 to 9|09:00-17:00";
    for cell in cells.split('|') {
        assert!(matches!(Schedule::parse(cell), Ok(None)), "{cell}");
    }
}

#[test]
fn what_could_mean_two_things_is_an_error_that_names_its_cell() {
    for (cell, why) in [
        ("Daily 9am-5pm; 03/04 closed", "03/04 is one day in America"),
        ("Mon-Fri 2-5", "Add am or pm"),
        ("Mon-Fri 7-9", "Add am or pm"),
        ("Mon-Fri 9am-12pm; Wed 2pm-5pm", "Wednesday has two"),
        ("Mon 9am-5pm; Mon 10am-4pm", "Monday has two"),
        (
            "Apr-Sep Mon-Fri 9am-5pm; Sat 10am-4pm",
            "which days the months go with",
        ),
        ("Mon 9am-5pm; 10am-4pm", "which hours go with which days"),
        ("Daily 9am-5pm; 31 Apr closed", "has no day 31"),
    ] {
        assert_refuses(
            "q.csv",
            format!("question,answer,hours\nOpen?,Yes.,{cell}\n"),
            &["cell C2", why],
        );
    }
}

#[test]
fn a_date_is_the_same_in_any_spelling_but_needs_its_year() {
    let spellings = "2027-03-14|14/03/2027|3/14/2027|3/14/27|14.03.2027|14 March 2027|March 14, 2027|14-Mar-27|\
        Sunday 14th of MARCH 2027|2027/03/14|2027-03-14 00:00:00|14 mars 2027|14. März 2027";
    for cell in spellings.split('|') {
        assert_eq!(
            date(cell),
            Ok(NaiveDate::from_ymd_opt(2027, 3, 14).unwrap()),
            "{cell}"
        );
    }
    let sheet =
        |from, until| format!("question,answer,Show From,show_until\nFair?,Yes.,{from},{until}\n");
    assert!(
        read("q.csv", sheet("", "14 Mar 2027")).script.times["Yes."]
            .until
            .is_some()
    );
    assert_refuses("q.csv", sheet("14 March", ""), &["cell C2", "with a year"]);
    assert_refuses(
        "q.csv",
        sheet("", "03/04/2027"),
        &["cell D2", "month's name"],
    );
    assert_refuses(
        "q.csv",
        sheet("2027-03-14", "2027-03-13"),
        &["ends before it starts"],
    );
}

#[test]
fn hours_are_proposed_from_a_text_in_its_own_words() {
    let proposed = Schedule::propose(
        "We are open Tuesday to Sunday from 10 am to 5 pm. The museum is closed on Mondays.",
    );
    assert_eq!(
        proposed.unwrap(),
        "Tuesday to Sunday from 10 am to 5 pm; closed on Mondays"
    );
    assert_eq!(
        Schedule::propose("Tickets cost 5 to 10 pounds, on Monday."),
        None
    );
}

#[test]
fn no_text_makes_the_reader_panic() {
    let words = Vec::from_iter(SCHEDULES.split_inclusive([' ', '-', ':', ';']).chain([
        "99999999999",
        "0/0",
        "é",
    ]));
    let mut random = fastrand::Rng::with_seed(1);
    let read = (0..5000).filter(|_| {
        let cell =
            String::from_iter((0..random.usize(1..9)).map(|_| words[random.usize(..words.len())]));
        _ = (date(&cell), Schedule::propose(&cell));
        matches!(Schedule::parse(&cell), Ok(Some(_)))
    });
    assert!(read.count() > 10);
}

//! What every lobby is asked: whether it is open, what is on, small talk, and two things at once.

use std::sync::LazyLock;

use chrono::{Datelike, Days, NaiveDate, NaiveDateTime, TimeDelta, Timelike};
use hcnn::Model;
use hcnn::conversation::{Context, Conversation, LocalTime};
use hcnn_pipeline::Silent;
use hcnn_pipeline::content::Content;
use hcnn_pipeline::learn::{FitOptions, fit};
use hcnn_pipeline::measure::Reply;
use hcnn_pipeline::pack::{ExportOptions, export};
use hcnn_pipeline::read::script::Directory;
use hcnn_pipeline::read::{ReadOptions, Source, read_bytes};
use hcnn_pipeline::run::Runner;
use opening_hours::OpeningHours;

const BUILT: NaiveDate = NaiveDate::from_ymd_opt(2027, 1, 1).unwrap();

const SHEET: &str = "id,question,answer,hours,show_from,show_until,choices,question_fr,answer_fr
hours,What are your opening hours?,See the door.,Mon-Fri 9am-8pm; Sat 10:00-16:00; 25 Dec closed; August closed,,,,Quels sont vos horaires ?,Voir la porte.
bar,When is the bar open?,Upstairs.,Fri 10pm-2am,,,,,
archive,When is the archive open?,Ring first.,By appointment,,,,,
toilets,Where are the toilets?,On the left.,,,,,Où sont les toilettes ?,À gauche.
wifi,Is there Wi-Fi?,It is free.,,,,,,
lost,Where is the lost and found?,At the desk.,,,,,,
shop,Is there a gift shop?,By the exit.,,,,fair,,
fair,When is the craft fair?,On 20 March.,,2027-03-10,2027-03-20,,,
summer,Which ferries run?,Every hour.,,2027-04-01,2027-09-30,,,
winter,Which ferries run?,Twice a day.,,2027-10-01,2028-03-31,,,
where,Where is {rooms}?,In {rooms.room}.,,,,,,
when,When is {rooms} open?,{rooms.hours},,,,,,
(help),,Ring 555 0100.,,,,,,
(goodbye),,(off),,,,,,
";

const ROOMS: &str =
    "name,room,hours\nLibrary,1,\"Daily 9am-12pm, 1pm-5:30pm\"\nGym,2,24 hours\nChapel,3,Varies\n";

fn blob(sheet: &str, rooms: Option<&str>) -> Vec<u8> {
    let options = ReadOptions::default();
    let mut data = read_bytes("q.csv", sheet.as_bytes(), &options).unwrap();
    let table = rooms.map(|own| {
        Directory::read(&Source::new("rooms.csv", own.as_bytes()).unwrap(), &options).unwrap()
    });
    data.set_tables(Vec::from_iter(table)).unwrap();
    data.script.today = Some(BUILT);
    let content = Content::new(None, &data, None, &Silent).unwrap();
    let checkpoint = fit(content, &FitOptions::default(), None, None, &Silent).unwrap();
    export(&checkpoint, &ExportOptions::default(), &Silent)
        .unwrap()
        .blob
}

static BLOB: LazyLock<Vec<u8>> = LazyLock::new(|| blob(SHEET, Some(ROOMS)));

/// The reply to the last of some `questions` between semicolons.
fn ask(blob: &[u8], now: &str, questions: &str) -> Reply {
    let model = Model::from_bytes(blob).unwrap();
    let (mut conversation, mut context) =
        (Conversation::new(&model, blob).unwrap(), Context::new());
    conversation.set_time(LocalTime::parse(now.as_bytes()));
    let mut runner = Runner::new(&model, None);
    let mut engine = runner.engine().unwrap();
    let reply =
        |own: &str| Reply::new(&conversation, &mut engine, &mut context, own.as_bytes(), 99);
    Vec::from_iter(questions.split("; ").map(reply))
        .pop()
        .unwrap()
}

/// Each line has a time, questions, and the reply: `open`, its text, and its choices.
#[track_caller]
fn assert_replies(blob: &[u8], lines: &str) {
    let faults = Vec::from_iter(lines.trim().lines().filter_map(|line| {
        let [now, questions, expected] = Vec::from_iter(line.split('>').map(str::trim))[..] else {
            panic!("{line}");
        };
        let reply = ask(blob, now, questions);
        let choices =
            String::from_iter(reply.choices.iter().map(|own| format!(" [{}]", own.answer)));
        let open = reply.open.map_or(String::new(), |own| format!("{own} "));
        let found = format!("{open}{}{choices}", reply.text.replace("\n\n", " "));
        (found != expected).then(|| format!("{now} > {questions} > {found}"))
    }));
    assert!(faults.is_empty(), "{faults:#?}");
}

// 12 March 2027 is a Friday.
#[test]
fn a_reply_leads_with_the_time_that_was_asked_about() {
    assert_replies(
        &BLOB,
        "2027-03-12T15:00 > are you open now > true Open now, until 8 pm. See the door.
        2027-03-12T20:00 > are you open > false Closed now; opens tomorrow at 10 am. See the door.
        2027-03-12T21:00 > open today? > false Closed now; opens tomorrow at 10 am. See the door.
        2027-03-12T07:00 > open today? > true Open today, 9 am to 8 pm. See the door.
        2027-03-12T15:00 > are you open on sunday > false Closed on Sunday; opens Monday at 9 am. See the door.
        2027-03-12T15:00 > open tomorow > true Open tomorrow, 10 am to 4 pm. See the door.
        2027-03-12T15:00 > are you open tonight > true Open tonight, until 8 pm. See the door.
        2027-03-12T15:00 > are you open saturday evening > false Closed tomorrow in the evening; opens Monday at 9 am. See the door.
        2027-03-12T15:00 > are you open at the weekend > true Open tomorrow, 10 am to 4 pm. Closed on Sunday. See the door.
        2027-03-12T15:00 > are you open at 7 > true Open today at 7 pm, until 8 pm. See the door.
        2027-03-12T15:00 > open monday at 8:30am > false Closed on Monday at 8:30 am; opens Monday at 9 am. See the door.
        2027-03-12T15:00 > are you open next friday > true Open on 19 March, 9 am to 8 pm. See the door.
        2027-03-12T15:00 > are you open on christmas day > false Closed on 25 December; opens 27 December at 9 am. See the door.
        2027-03-12T15:00 > are you open on the 3rd of august > false Closed on 3 August; opens 1 September at 9 am. See the door.
        2027-03-12T15:00 > are you open 29/02 > true Open on 29 February, 9 am to 8 pm. See the door.
        2027-03-12T15:00 > open 5th april > true Open on 5 April, 9 am to 8 pm. See the door.
        2027-03-12T15:00 > are you open; and on monday? > true Open on Monday, 9 am to 8 pm. See the door.
        2027-03-12T15:00 > êtes-vous ouvert dimanche > false Fermé dimanche, ouvre lundi à 9 h. Voir la porte.
        2027-03-12T23:00 > is the bar open > true Open now, until 2 am. Upstairs.
        2027-03-13T01:00 > is the bar open > true Open now, until 2 am. Upstairs.
        2027-03-12T15:00 > is the bar open tonight > true Open tonight, 10 pm to 2 am. Upstairs.
        2027-03-12T15:00 > is the bar open on saturday > false Closed tomorrow; opens 19 March at 10 pm. Upstairs.
        2027-03-12T12:30 > is the library open > false Closed now; opens today at 1 pm. Daily 9am-12pm, 1pm-5:30pm
        2027-03-12T12:30 > is the library open on sunday > true Open on Sunday, 9 am to noon, 1 pm to 5:30 pm. Daily 9am-12pm, 1pm-5:30pm
        2027-03-12T12:30 > is the gym open at 3am > true Open tomorrow at 3 am, all day. 24 hours
        2027-03-12T12:30 > where is the gym > In 2.",
    );
}

#[test]
fn what_cannot_be_told_is_never_guessed() {
    assert_replies(
        &BLOB,
        "> are you open now > See the door.
        2026-12-31T15:00 > are you open now > See the door.
        2040-03-12T15:00 > are you open now > See the door.
        2027-03-12T15:00 > are you open on 03/04 > See the door.
        2027-03-12T15:00 > are you open next week > See the door.
        2027-03-12T15:00 > are you open on sunday or monday > See the door.
        2027-03-12T15:00 > is the chapel open > Varies
        2027-03-12T15:00 > When is the archive open? > By appointment Ring first.",
    );
}

#[test]
fn a_dated_answer_exists_from_its_first_day_to_its_last() {
    assert_replies(
        &BLOB,
        "2027-03-09T23:59 > When is the craft fair? > Sorry, I don't know.
        2027-03-10T00:00 > When is the craft fair? > On 20 March.
        2027-03-20T23:59 > Is there a gift shop? > By the exit. [fair]
        2027-03-21T00:00 > Is there a gift shop? > By the exit.
        > When is the craft fair? > On 20 March.
        2027-06-01T12:00 > which ferries run > Every hour.
        2027-12-01T12:00 > which ferries run > Twice a day.",
    );
    assert!(
        ask(&BLOB, "2027-04-01T12:00", "craft fair")
            .top
            .iter()
            .all(|own| own.answer != "fair")
    );
    let model = Model::from_bytes(&BLOB).unwrap();
    let (mut conversation, mut runner) = (
        Conversation::new(&model, &BLOB).unwrap(),
        Runner::new(&model, None),
    );
    for (day, exists) in [(20, true), (21, false)] {
        conversation.set_time(LocalTime::new(2027, 3, day, 12, 0));
        let offer =
            conversation.complete(&mut runner.engine().unwrap(), &Context::new(), b"craft f");
        assert_eq!(
            conversation
                .last_reply(&offer)
                .choices()
                .any(|own| own.label == "fair"),
            exists
        );
        assert_eq!(
            conversation
                .give(&mut Context::new(), "fair", None)
                .is_some(),
            exists
        );
    }
}

#[test]
fn small_talk_is_built_in_and_the_sheet_has_the_last_word() {
    assert_replies(
        &BLOB,
        "> Hello there! > Hello! What would you like to know?
        > ok thnaks so much > You're welcome.
        > merci beaucoup > Je vous en prie.
        > can i talk to a human > Ring 555 0100.
        > hi, where are the toilets > On the left.",
    );
    assert_eq!(ask(&BLOB, "", "goodbye").answer, None);
    assert_eq!(ask(&BLOB, "", "help").answer.unwrap(), "(help)");
    let own = blob(
        "question,answer\nHello,Ahoy!\nWhere is the harbour?,Outside.\nthanks,(decline)\n",
        None,
    );
    assert_replies(&own, "> good morning > Ahoy!\n> bye > Goodbye!");
    assert_eq!(ask(&own, "", "thank you").answer, None);
    let japanese = blob(
        "question,answer\nトイレはどこですか,左です。\n駐車場はありますか,あります。\n",
        None,
    );
    assert_replies(&japanese, "> ありがとうございます > どういたしまして。");
}

#[test]
fn two_questions_in_one_get_the_first_answer_and_the_second_as_a_choice() {
    assert_replies(
        &BLOB,
        "> where are the toilets and is there wifi > On the left. [wifi]
        > Is there wifi? Where are the toilets? > It is free. [toilets]
        > wifi and toilets; 1 > On the left.
        > lost and found > At the desk.
        2027-03-12T15:00 > where is the gym and when is it open; 1 > true Open now, all day. 24 hours
        2027-03-12T15:00 > is there wifi and are you open on sunday; 1 > false Closed on Sunday; opens Monday at 9 am. See the door.",
    );
}

/// A schedule in OpenStreetMap's syntax.
fn random_schedule(random: &mut fastrand::Rng) -> String {
    let dates = [
        "",
        "",
        "",
        "Dec 24-Jan 02 ",
        "Feb 29 ",
        "Dec 31 ",
        "Nov-Feb ",
        "easter ",
        "2028 Feb 28-2028 Mar 01 ",
        "week 01-53/2 ",
    ];
    let days = ["", "Mo-Fr ", "Sa,Su ", "Fr-Mo ", "We ", "Th[1] ", "Su[-1] "];
    let mut schedule = String::from("Mo-Sa 08:00-16:00");
    for _ in 0..random.usize(1..5) {
        let mut span = || {
            format!(
                "{:02}:{:02}-{:02}:{:02}",
                random.u8(..24),
                random.u8(..60),
                random.u8(..24),
                random.u8(..60)
            )
        };
        let times = [
            span(),
            format!("{},{}", span(), span()),
            "off".into(),
            "00:00-24:00".into(),
        ];
        let [joint, date, day] =
            [&["; ", "; ", ", "][..], &dates, &days].map(|own| own[random.usize(..own.len())]);
        // After a comma, a bare time would go on with the last rule's.
        let day = if date.is_empty() && day.is_empty() {
            "Tu "
        } else {
            day
        };
        schedule += &format!("{joint}{date}{day}{}", times[random.usize(..times.len())]);
    }
    schedule
}

#[test]
fn core_looks_up_what_the_crate_works_out() {
    let mut random = fastrand::Rng::with_seed(30);
    let schedules = Vec::from_iter((0..60).map(|_| random_schedule(&mut random)));
    let rows = schedules
        .iter()
        .zip(0..)
        .map(|(own, at)| format!("Room {at},\"{own}\"\n"));
    let sheet = "id,question,answer\nwhen,When is {rooms} open?,{rooms.hours}\nwifi,Wi-Fi?,Free.\n";
    let blob = blob(
        sheet,
        Some(&format!("name,hours\n{}", String::from_iter(rows))),
    );
    let model = Model::from_bytes(&blob).unwrap();
    let mut conversation = Conversation::new(&model, &blob).unwrap();
    let edges = [
        (2027, 12, 31),
        (2028, 2, 29),
        (2029, 2, 28),
        (2032, 2, 29),
        (2036, 12, 31),
    ];
    let mut counts = [0; 2];
    for (at, text) in schedules.iter().enumerate() {
        let theirs: OpeningHours = text.parse().unwrap();
        for turn in 0..400 {
            let (year, month, day) = edges[turn % edges.len()];
            let edge = NaiveDate::from_ymd_opt(year, month, day).unwrap();
            let day = if turn % 2 == 0 {
                edge
            } else {
                BUILT + Days::new(random.u64(..4000))
            };
            let mut now = NaiveDateTime::from(day) + TimeDelta::minutes(random.i64(0..2880));
            // The minute of a change, and the one before.
            if turn % 4 < 2
                && let Some(change) = theirs.next_change(now).filter(|own| own.year() < 2038)
            {
                now = change - TimeDelta::minutes(random.i64(0..2));
            }
            let [month, day, hour, minute] =
                [now.month(), now.day(), now.hour(), now.minute()].map(|own| own as u8);
            conversation.set_time(LocalTime::new(now.year() as u16, month, day, hour, minute));
            let reply = conversation
                .give(&mut Context::new(), "when", Some(&format!("Room {at}")))
                .unwrap();
            assert_eq!(reply.open(), Some(theirs.is_open(now)), "{text} at {now}");
            counts[usize::from(theirs.is_open(now))] += 1;

            let lead = reply.text().to_string();
            let change = theirs
                .next_change(now)
                .filter(|&own| own - now < TimeDelta::hours(12));
            if let Some(change) = change.filter(|own| own.minute() > 0) {
                assert!(
                    lead.contains(&change.format(" %-I:%M %P.").to_string()),
                    "{lead} at {now}"
                );
            }
        }
    }
    assert!(counts.iter().all(|&own| own > 5000), "{counts:?}");
}

//! A data set takes another's labels or questions.

use hcnn_read::Silent;

use crate::*;

#[test]
fn a_test_file_may_name_answers_by_text_or_beside_its_own_ids() {
    let file = "id,question,answer\n,q,Nine\n7,r,shop\n8,s,Other\n";
    let mut test = read("a.csv", file);
    test.adopt_labels([("hours", "Nine"), ("shop", "By the exit")], &Silent);
    let labels = each(&test.answers, |own| own.label.clone());
    assert_eq!(labels, ["hours", "shop", "8"]);
}

#[test]
fn a_text_overrules_a_label_that_belongs_to_another_answer() {
    let file = "id,question,answer\n1,q,Free\n2,r,Reworded\n3,s,Free\n4,t,1\n";
    let mut test = read("a.csv --label-column id", file);
    let known = [("1", "Nine"), ("2", "Free"), ("3", "Free"), ("4", "Up")];
    test.adopt_labels(known, &Silent);
    let expected = "q > 2 = Free, r > 2 = Reworded, s > 3 = Free, t > 4 = 1";
    assert_eq!(pairs(&test).join(", "), expected);
}

#[test]
fn phrases_follow_their_answers_into_another_data_set() {
    let mut data = read("b.csv", "label,question,answer\nhelp,d,Call.\n");
    let other = "question,answer,always\ne,Up.,lift\nf,Call.,flames\n";
    data.append(read("c.csv", other), data::Split::Train, &Silent);
    assert_eq!(triggers(&data), ["2: lift > Up.", "3: flames > help"]);
}

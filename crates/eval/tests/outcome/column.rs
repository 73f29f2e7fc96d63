use noteshift_core::{Corpus, Labelled, Note, Result, TaskKind};
use noteshift_eval::outcome::{LabelColumn, LabelError, Skipped};

fn corpus(values: &[impl AsRef<str>]) -> Corpus {
    let notes: Corpus = values.iter().map(|value| Note::new("", "Seen.").with_attribute("y", value.as_ref())).collect();
    notes.with_name("notes.csv")
}

fn read(column: LabelColumn, values: &[impl AsRef<str>]) -> Result<(Labelled, Skipped)> {
    Ok(column.read(&[&corpus(values)])?.remove(0))
}

#[track_caller]
fn assert_reads(values: &[&str], kind: TaskKind, names: &[&str], labels: &[&[usize]]) {
    let (notes, _) = read(LabelColumn::new("y"), values).unwrap();
    assert_eq!(notes.task().kind(), kind);
    assert_eq!(notes.task().labels(), names);
    assert_eq!(notes.labels(), labels);
}

#[test]
fn yes_and_no_in_any_spelling_are_one_label_named_after_the_column() {
    for values in [["1", "0"], ["1.0", "0.0"], ["Yes", " no "], ["TRUE", "False"], ["Y", "N"], ["t", "f"]] {
        assert_reads(&values, TaskKind::Binary, &["y"], &[&[0], &[]]);
    }
}

#[test]
fn other_values_are_classes_and_codes_stay_as_written() {
    assert_reads(&["M", "F", "M"], TaskKind::MultiClass, &["F", "M"], &[&[1], &[0], &[1]]);
    assert_reads(&["10.0", "2.0", "0.0"], TaskKind::MultiClass, &["0", "2", "10"], &[&[2], &[1], &[0]]);
    assert_reads(&["033", "33", "33.0"], TaskKind::MultiClass, &["33.0", "033", "33"], &[&[1], &[2], &[0]]);
}

#[test]
fn lists_are_many_labels() {
    for values in [["b;a", "a"], ["b; a; b;", "a"], [r#"["b","a"]"#, r#"["a"]"#], ["['b', 'a']", "[a]"]] {
        assert_reads(&values, TaskKind::MultiLabel, &["a", "b"], &[&[0, 1], &[0]]);
    }
    let (notes, _) = read(LabelColumn::new("y").with_separator('|'), &["a|b", "b"]).unwrap();
    assert_eq!(notes.labels(), [vec![0, 1], vec![1]]);
}

#[test]
fn a_list_keeps_its_names_whole_and_is_not_a_row_of_flags() {
    let values = [r#"["a, b","Crohn's"]"#, r#"['a, b', "Crohn's"]"#, "[]"];
    assert_reads(&values, TaskKind::MultiLabel, &["Crohn's", "a, b"], &[&[0, 1], &[0, 1], &[]]);
    let error = read(LabelColumn::new("y"), &["[0, 1, 0]", r#"["1","0","0"]"#]).unwrap_err();
    assert!(error.to_string().contains("flags"), "{error}");
}

#[test]
fn missing_labels_and_blank_notes_are_counted() {
    let mut notes = corpus(&["1", "", "None", "nan", "0"]).notes().to_vec();
    notes.push(Note::new("", " ").with_attribute("y", "unknown"));
    let counts = |column: LabelColumn| {
        let (notes, skipped) = column.read(&[&Corpus::new(notes.clone())]).unwrap().remove(0);
        (notes.len(), skipped.unlabelled, skipped.blank)
    };
    assert_eq!(counts(LabelColumn::new("y")), (2, 3, 1));
    assert_eq!(counts(LabelColumn::new("y").with_missing_is_negative(true)), (5, 0, 1));
}

#[test]
fn files_share_one_task() {
    let read = LabelColumn::new("y").read(&[&corpus(&["a", "b"]), &corpus(&["c", "a"])]).unwrap();
    assert_eq!((read[0].0.task(), read[0].0.positives()), (read[1].0.task(), vec![1, 1, 0]));
    let (notes, skipped) = LabelColumn::new("y").read_for(read[0].0.task(), &corpus(&["d", "c", ""])).unwrap();
    assert_eq!(notes.labels(), [[2]]);
    assert_eq!(skipped.to_string(), "1 with no label, 1 with a label that the model lacks");
}

#[test]
fn what_is_no_label_is_refused_without_quoting_it() {
    let error = read(LabelColumn::new("y").with_kind(TaskKind::Binary), &["1", "secret"]).unwrap_err();
    assert_eq!(error.to_string(), "notes.csv, record 2: the value in `y` is not 0/1, yes/no or true/false");
    let error = read(LabelColumn::new("y"), &["secret ".repeat(40), "other".into()]).unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(LabelError::Value { record: 1, .. })));
    assert!(!format!("{error} {error:?}").contains("secret"));

    let ages: Vec<String> = (0..300).map(|row| (row % 60).to_string()).collect();
    let error = read(LabelColumn::new("y"), &ages).unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(LabelError::NotClasses { classes: 60, .. })));
    assert!(read(LabelColumn::new("y").with_kind(TaskKind::MultiClass), &ages).is_ok());
    let prose: Vec<String> = (0..300).map(|row| format!("Seen in bed {row} with a cough; went home")).collect();
    let error = read(LabelColumn::new("y"), &prose).unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(LabelError::NotClasses { classes: 301, .. })));
    assert!(read(LabelColumn::new("y"), &Vec::from_iter((0..300).map(|row| format!("{row};V58")))).is_ok());
    let error = read(LabelColumn::new("y"), &["", "NA"]).unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(LabelError::NoLabels { .. })));
}

/// Each value `count` times, in turn.
fn repeated<'a>(values: &[&'a str], count: usize) -> Vec<&'a str> {
    values.repeat(count)
}

#[test]
fn placeholders_are_missing_in_any_task() {
    for values in [["1", "0"], ["home", "hospice"], ["a;b", "a"]] {
        let values = [&values[..], &["NULL", "\\N", "#N/A", "(null)"]].concat();
        let (notes, skipped) = read(LabelColumn::new("y"), &values).unwrap();
        assert_eq!((notes.len(), skipped.unlabelled), (2, 4));
    }
    assert_reads(&["None", "mild"], TaskKind::MultiClass, &["None", "mild"], &[&[0], &[1]]);
    assert_reads(&["None", "1", "2"], TaskKind::MultiClass, &["1", "2"], &[&[0], &[1]]);
}

#[test]
fn letter_case_and_a_float_make_no_other_class() {
    assert_reads(&["1", "2.0", "2", "1.0"], TaskKind::MultiClass, &["1", "2"], &[&[0], &[1], &[1], &[0]]);
    let column = LabelColumn::new("y");
    let read = column.read(&[&corpus(&["home", "hospice"]), &corpus(&["Hospice", "HOME"])]).unwrap();
    assert_eq!(read[1].0.task().labels(), ["home", "hospice"]);
    assert_eq!(read[1].0.labels(), [[1], [0]]);
    assert_eq!(column.read_for(read[0].0.task(), &corpus(&["Home"])).unwrap().0.labels(), [[0]]);
}

#[test]
fn a_stray_value_is_named_and_leaves_the_task_as_it_was() {
    let (binary, classes) = (["0", "1"], ["home", "hospice"]);
    for (usual, stray) in [(binary, "unknown"), (binary, "11"), (classes, "unknown"), (classes, "home; hospice")] {
        let (clean, mut marred) = (repeated(&usual, 100), repeated(&usual, 100));
        marred[5] = stray;
        let (task, _) = read(LabelColumn::new("y"), &clean).unwrap();
        for (place, files) in [[&marred, &clean], [&clean, &marred]].into_iter().enumerate() {
            let read = LabelColumn::new("y").read(&[&corpus(files[0]), &corpus(files[1])]).unwrap();
            assert_eq!((read[place].0.task(), read[place].0.len()), (task.task(), 199));
            assert_eq!(read[place].1.to_string(), "1 with a stray label (the first is record 6)");
        }
    }
}

#[test]
fn a_small_third_class_is_kept_and_another_coding_is_refused() {
    let values = [repeated(&["0", "1"], 200), repeated(&["2"], 3)].concat();
    assert_eq!(read(LabelColumn::new("y"), &values).unwrap().0.positives(), [200, 200, 3]);
    let recoded = corpus(&repeated(&["1", "1", "1", "2"], 20));
    let error = LabelColumn::new("y").read(&[&corpus(&["0", "1"]), &recoded]).unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(LabelError::Value { record: 4, .. })));
}

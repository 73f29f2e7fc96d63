use crate::{Admission, HOSPITAL, mean};

fn noted() -> impl Iterator<Item = (&'static Admission, &'static str)> {
    HOSPITAL.iv.values().filter_map(|admission| Some((admission, admission.summary.as_deref()?)))
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

fn says(text: &str, phrase: &str) -> f64 {
    text.replace('\n', " ").contains(phrase).into()
}

#[test]
fn a_shared_stay_has_the_same_words_under_other_marks() {
    let mut compared = 0;
    for pair in &HOSPITAL.truth.pairs {
        let notes = (&HOSPITAL.iii[&pair.hadm_id_iii].summary, &HOSPITAL.iv[&pair.hadm_id_iv].summary);
        let (Some(old), Some(new)) = notes else { continue };
        assert!(old.starts_with("SYNTHETIC") && new.starts_with("SYNTHETIC"));
        assert!(old.contains("[**") && !old.contains("___") && !new.contains("[**"));
        let unmarked: Vec<_> =
            old.split("[**").map(|part| part.split_once("**]").map_or(part, |(_, rest)| rest)).collect();
        let course = |text: &str| {
            Some(between(text, "Hospital Course:", "on Admission:")?.rsplit_once('\n')?.0.trim().to_owned())
        };
        assert_eq!(course(&unmarked.join("___")).unwrap(), course(new).unwrap());
        compared += 1;
    }
    assert!(compared > 200);
}

#[test]
fn admission_sections_hint_at_the_outcome_but_never_state_it() {
    let arrival = |text: &'static str| {
        let before_results = text.split_once("Pertinent Results:").unwrap().0;
        before_results.split("DISCHARGE PHYSICAL EXAM:").next().unwrap()
    };
    for (admission, text) in noted() {
        let arrival = arrival(text).to_lowercase();
        assert!(["expired", "died", "passed", "palliative", "no pulse"].iter().all(|word| !arrival.contains(word)));
        assert_eq!(text.contains("Expired"), admission.died());
    }
    let on_room_air =
        |died| mean(noted().filter(|(stay, _)| stay.died() == died), |(_, text)| says(arrival(text), "room air"));
    assert!((0.1..on_room_air(false) - 0.2).contains(&on_room_air(true)));
    let wheeze = |asthma| {
        mean(noted().filter(|(stay, _)| (stay.has("49392") || stay.has("J45901")) == asthma), |(_, text)| {
            says(arrival(text), "wheez")
        })
    };
    assert!((0.4..0.95).contains(&wheeze(true)) && (0.01..0.2).contains(&wheeze(false)));
}

#[test]
fn coding_template_and_length_change_over_the_years() {
    let during =
        |first, last| noted().filter(move |(stay, _)| (first..=last).contains(&stay.earliest_year("admittime")));
    let words = |(_, text): (_, &str)| {
        between(text, "Hospital Course:", "on Admission:").unwrap().split_whitespace().count() as f64
    };
    assert!(mean(during(2017, 2019), words) > 1.25 * mean(during(2008, 2009), words));
    assert!(mean(during(2008, 2009), |(_, text)| says(text, "ISSUES:")) < 0.08);
    assert!(mean(during(2017, 2019), |(_, text)| says(text, "ISSUES:")) > 0.5);
    assert!(during(2008, 2012).all(|(stay, _)| !stay.is_icd10) && during(2016, 2019).all(|(stay, _)| stay.is_icd10));
    for code in ["29620", "311", "F329", "V667", "Z515"] {
        assert!(noted().filter(|(stay, _)| stay.has(code)).count() >= 20, "{code}");
    }
}

#[test]
fn more_patients_die_in_the_icu() {
    let mortality = |icu| mean(HOSPITAL.iv.values().filter(|stay| stay.has_icu_stay == icu), |stay| stay.died().into());
    assert!((0.07..0.16).contains(&mortality(true)) && (0.003..0.02).contains(&mortality(false)));
}

#[test]
fn some_notes_are_damaged_or_dictated() {
    assert!(noted().any(|(_, text)| text.contains("\n___ Hospital Course:")));
    let mut old = HOSPITAL.iii.values().filter_map(|admission| admission.summary.as_deref());
    assert!(old.any(|text| text.contains("\nHOSPITAL COURSE: ") && text.contains("Dictated By")));
}

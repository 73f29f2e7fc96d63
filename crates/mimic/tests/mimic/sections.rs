//! Cutting a summary into sections.

use noteshift_mimic::SectionKind::{self, *};
use noteshift_mimic::SummarySections;

use crate::support::{DICTATED, TEMPLATED};

pub(crate) fn cut(text: &str) -> Vec<Option<&str>> {
    let sections = SummarySections::find(text);
    SectionKind::ADMISSION.into_iter().chain([HospitalCourse]).map(|section| sections.text(section)).collect()
}

fn exam_of(exam: &str) -> Option<String> {
    let text = format!("Physical Exam:\n{exam}\n \nPertinent Results:\nLATE\n \nBrief Hospital Course:\nLATE");
    SummarySections::find(&text).text(PhysicalExam).map(str::to_owned)
}

#[test]
fn a_templated_summary_is_cut_at_the_templates_headings() {
    let expected = [
        "Fever to 39°C",
        "___ woman with three days of cough.\n\nIn the ED, initial vitals were: 38.9 104\nLabs: WBC 14\n\nED course: fluids",
        "Asthma",
        "1. Albuterol",
        "Penicillins",
        "ADMISSION EXAM\n==============\nHEENT: no nasal\ndischarge\n\nLungs: crackles",
        "Mother had gout.",
        "___",
        "LATE summary.\n\nACTIVE ISSUES:\n# Pneumonia: treated.\n\nCODE STATUS: full\n\n\
         TRANSITIONAL ISSUES:\nDischarge Medications: new inhaler\nDISPOSITION: home\nRepeat the film.",
    ];
    assert_eq!(cut(TEMPLATED), expected.map(Some));
}

#[test]
fn a_dictated_summary_is_cut_at_its_capitals() {
    let expected = [
        None,
        Some("Mr. [**Known lastname 12**] had\nchest pain."),
        Some("Gout."),
        Some("Aspirin."),
        None,
        Some("Pale.\n\nHEART:  Regular."),
        None,
        Some("Smokes."),
        Some("LATE bypass.\n\nCARDIOVASCULAR:  Stable."),
    ];
    assert_eq!(cut(DICTATED), expected);
}

#[test]
fn any_word_of_a_heading_may_be_blanked() {
    let headings =
        TEMPLATED.lines().filter(|line| line.ends_with(':') && line.contains(' ') && !line.contains("ISSUES"));
    let mut tried = 0;
    for (heading, mark) in headings.flat_map(|heading| [(heading, "___"), (heading, "[**Hospital1 18**]")]) {
        for word in heading.trim_end_matches(':').split(' ') {
            let damaged = TEMPLATED.replace(&format!("{heading}\n"), &format!("{}\n", heading.replacen(word, mark, 1)));
            assert_eq!(cut(&damaged), cut(TEMPLATED), "{word} of {heading}");
            tried += usize::from(damaged != TEMPLATED);
        }
    }
    assert_eq!(tried, 2 * 36, "36 words in 14 headings, with each mark");
}

#[test]
fn a_mark_may_swallow_a_line_break_or_several_words() {
    for (old, new) in [
        ("___.\n \nChief Complaint:", "___ Complaint:"),
        ("Past Medical History:", "___ History:"),
        ("Brief Hospital Course:", "___ Course:"),
    ] {
        assert_eq!(cut(&TEMPLATED.replace(old, new)), cut(TEMPLATED), "{new}");
    }
    let joined = TEMPLATED.replace("___\nFamily", "___ Family");
    assert_eq!(SummarySections::find(&joined).text(FamilyHistory), Some("Mother had gout."));
}

#[test]
fn a_mark_may_join_a_heading_to_the_text_before_it() {
    for (old, new) in [
        ("\n \nMajor Surgical", " ___ Surgical"),
        ("\n \nHistory of", " ___ of"),
        ("\n \nBrief Hospital", " [**2101-4-2**] Hospital"),
        ("\n \nMedications on", " ___ on"),
        ("\n \nDischarge Medications", " ___ Discharge Medications"),
    ] {
        let joined = TEMPLATED.replace(old, new);
        let unmarked = cut(&joined).into_iter().map(|text| text.map(|text| text.trim_end_matches(" ___")));
        assert_eq!(unmarked.collect::<Vec<_>>(), cut(TEMPLATED), "{new}");
    }

    // Out of their place in the template, the same words are prose.
    let prose = "He brought his ___ Medications:\naspirin, and his ___ Results:\nnormal";
    assert!(cut(&TEMPLATED.replace("ED course: fluids", prose))[1].unwrap().ends_with(prose));
}

#[test]
fn a_wholly_blanked_heading_lets_nothing_later_in() {
    let text = TEMPLATED.replace("DISCHARGE EXAM", "").replace("LATE clear", "clear");
    for heading in ["Major Surgical or Invasive Procedure:\n", "Pertinent Results:\n", "Discharge Medications:\n"] {
        for blanked in ["___:\n", "___ ___:\n"] {
            assert_eq!(cut(&text.replace(heading, blanked)), cut(&text), "{heading}");
        }
    }
}

#[test]
fn a_wrapped_sentence_about_an_earlier_stay_opens_no_course() {
    let prose = "Her hospital course was complicated by sepsis\nlast May.";
    assert!(cut(&TEMPLATED.replace("ED course: fluids", prose))[1].unwrap().ends_with(prose));
    let dictated = DICTATED.replace("chest pain.", &format!("chest pain.\n{prose}"));
    assert_eq!(cut(&dictated)[2..], cut(DICTATED)[2..]);
}

#[test]
fn a_dictated_course_may_have_a_long_heading() {
    let text = DICTATED.replace("OPERATIVE FINDINGS:  LATE plaque.\n\n", "");
    for heading in [
        "SUMMARY OF HOSPITAL COURSE BY SYSTEMS INCLUDING PERTINENT LABORATORY DATA",
        "HOSPITAL COURSE, BY SYSTEM",
        "COURSE IN HOSPITAL",
    ] {
        assert_eq!(cut(&text.replace("SUMMARY OF HOSPITAL COURSE BY SYSTEMS", heading)), cut(DICTATED), "{heading}");
    }
    assert_eq!(cut(&text.replace("SUMMARY OF HOSPITAL COURSE BY SYSTEMS:", "HOSPITAL COURSE -")), cut(DICTATED));
}

#[test]
fn an_exam_on_transfer_at_the_top_is_the_admissions() {
    let exam = "Exam on transfer:\nIll.\nExpired CO2 is 30\nHD line in place";
    assert_eq!(exam_of(exam).as_deref(), Some(exam));
}

#[test]
fn a_blanked_subheading_is_not_taken_for_the_templates() {
    let labs = TEMPLATED
        .replace("LATE culture", "___ on Admission:\nLATE culture")
        .replace("Medications on Admission:\n1. Albuterol", "");
    assert_eq!(SummarySections::find(&labs).text(AdmissionMedications), None);
    let course = TEMPLATED.replace("CODE STATUS: full", "___ on admission: 7.1");
    assert!(SummarySections::find(&course).text(HospitalCourse).unwrap().ends_with("Repeat the film."));
}

#[test]
fn the_exam_ends_wherever_the_discharge_begins() {
    for later in [
        "\nDISCHARGE PHYSICAL EXAM:\nLATE",
        "\n\nDischarge exam\nLATE",
        "\nOn discharge: LATE",
        "\nPhysical Exam at Discharge -\nLATE",
        "\nDischarge:\nLATE",
        "\n**DISCHARGE**\nLATE",
        "\nD/C PE\nLATE",
        "\nDischarge vitals 98.6 LATE",
        "\nExam (discharge)\nLATE",
        " At the time of discharge she was LATE.",
        " She was LATE on the day of\ndischarge.",
        "\n___ PHYSICAL EXAM:\nLATE",
        "\n___ Exam:\nLATE",
        "\nOn ___:\nLATE",
        "\nDEATH EXAM\nLATE",
        "\nDICHARGE EXAM:\nLATE",
        "\nDischage physical exam\nLATE",
        "\nPredischarge exam:\nLATE",
        "\nDischarge\u{a0}Exam:\nLATE",
        "\nDISCHARGE ___\nLATE",
        "\nD/C:\nLATE",
        "\nFINAL EXAM:\nLATE",
        "\nPHYSICAL EXAM ON TRANSFER:\nLATE",
        "\nOn transfer to the floor:\nLATE",
        "\nPOD #3: LATE",
        "\nExam at time of death:\nLATE",
        "\nPatient expired.\nLATE",
        "\nResults:\nLATE",
        "\nDischarge:\nPhysical Exam:\nLATE",
        "\nDischarge Neuro Exam\nLATE",
        "\nPHYSICAL EXAM DISCHARGE:\nLATE",
        "\nD/C PEx\nLATE",
        "\nDISCHARGE (___):\nLATE",
        "\nDISCHARGE 4/2:\nLATE",
        "\nDischarge day\nLATE",
        " By discharge she was LATE.",
        "\nExam prior to leaving AMA:\nLATE",
        "\nExam at the time of transfer:\nLATE",
        "\nRepeat exam:\nLATE",
        "\nPost-procedure exam:\nLATE",
        "\nPostoperative day 3: LATE",
        "\nGen: LATE\nLungs: LATE",
        "\n\nWednesday\nVS: LATE\nGeneral - LATE\nPulm - LATE",
        "\n\nPronounced dead at ___.\nGen: LATE",
        "\nPatient passed away at ___.\nGen: LATE",
        "\nShe died peacefully, with her son beside her.\nLATE",
        "\nGeneral: deceased\nLATE",
        "\nCalled to the bedside. No pulse, pupils fixed.\nPt was pronounced at 04:10.",
        "\nNo heart or breath sounds.\nTime of death: 04:10",
    ] {
        assert_eq!(
            exam_of(&format!("Gen: ill.\n\nLungs: wet.{later}")).as_deref(),
            Some("Gen: ill.\n\nLungs: wet."),
            "{later}"
        );
    }
}

#[test]
fn an_exam_that_is_all_at_death_is_not_the_admissions() {
    for exam in ["Expired", "Patient expired.\nGen: LATE", "Unresponsive, no pulse.\nDeclared dead at ___."] {
        assert_eq!(exam_of(exam), None, "{exam}");
    }
}

#[test]
fn what_only_sounds_like_a_death_or_a_second_exam_stays() {
    let exam = "Vitals: 120 in the ED\nVitals: 96\nGen: unresponsive, pupils fixed\nPsych: his wife died in May\n\
                CV: murmur, most pronounced at the apex\nExt: dead tissue, no pulse\nNeuro:\nGeneral: slow";
    assert_eq!(exam_of(exam).as_deref(), Some(exam));
}

#[test]
fn the_medications_end_at_a_later_list() {
    for title in [
        "Transfer medications:",
        "MEDICATIONS ON TRANSFER",
        "Meds at time of transfer to the MICU:",
        "- Transfer meds 4/2 -",
        "Medications (on transfer):",
        "On transfer:",
        "Inpatient Medications:",
        "Meds on d/c:",
    ] {
        let text = TEMPLATED.replace("1. Albuterol", &format!("1. Albuterol\n\n{title}\n1. LATE drip"));
        assert_eq!(cut(&text), cut(TEMPLATED), "{title}");
    }
    let dictated = DICTATED.replace("Aspirin.\n", "Aspirin.\nTransfer medications: LATE drip.\n");
    assert_eq!(cut(&dictated), cut(DICTATED));
    let consultation = "HPI: Ill.\n\nMEDICATIONS ON TRANSFER: LATE drip.\n\nSOCIAL HISTORY: Smokes.";
    assert_eq!(cut(consultation).into_iter().flatten().collect::<Vec<_>>(), ["Ill.", "Smokes."]);
    let history = TEMPLATED.replace("Asthma\n", "Asthma\nTransfer medications:\nLATE drip\n");
    assert_eq!(cut(&history), cut(TEMPLATED));
}

#[test]
fn a_discharge_from_a_wound_does_not_end_the_exam() {
    let exam = "Wound: purulent discharge\nExam limited by pain, no discharge on exam, no vaginal\ndischarge.\nDischarge from the left eye";
    assert_eq!(exam_of(exam).as_deref(), Some(exam));
    assert_eq!(cut("Chief Complaint:\nVAGINAL DISCHARGE\n")[0], Some("VAGINAL DISCHARGE"));
}

#[test]
fn an_exam_that_starts_with_the_discharge_gives_only_the_admissions() {
    assert_eq!(exam_of("On discharge:\nLATE"), None);
    assert_eq!(exam_of("Discharge exam:\nLATE\n\nAdmission exam:\nIll.").as_deref(), Some("Ill."));
    assert_eq!(exam_of("Discharge exam:\nLATE\n\nOn admission:\nIll."), None);
}

#[test]
fn a_writers_own_subheadings_stay_in_the_templates_section() {
    let own = "Exam: tender\nHome medications: none\nPMH: see below";
    let text = TEMPLATED.replace("ED course: fluids", own);
    assert!(cut(&text)[1].unwrap().ends_with(own));
    assert_eq!(cut(&text)[2..], cut(TEMPLATED)[2..]);
}

#[test]
fn an_empty_section_does_not_swallow_the_next() {
    let sections =
        cut("Chief Complaint:\n\nMajor Surgical or Invasive Procedure:\nLATE\n\nHistory of Present Illness:\nIll.");
    assert_eq!(sections[..2], [None, Some("Ill.")]);
}

#[test]
fn a_course_with_no_medications_after_it_ends_at_the_next_template_heading() {
    let text = "Brief Hospital Course:\nWell.\nDisposition: home\nDISPOSITION: soon\n \nDischarge Condition:\nLATE";
    assert_eq!(SummarySections::find(text).text(HospitalCourse), Some("Well.\nDisposition: home\nDISPOSITION: soon"));
}

#[test]
fn text_before_the_first_heading_changes_no_section_and_spans_slice_the_original() {
    let text = format!("Seen at 38°C — “urgent”\n{TEMPLATED}");
    assert_eq!(cut(&text), cut(TEMPLATED));
    let span = SummarySections::find(&text).span(MedicalHistory).unwrap();
    assert_eq!((span.start(), &text[span.start()..span.end()]), (text.find("Asthma").unwrap(), "Asthma"));
}

#[test]
fn a_text_with_no_headings_has_no_sections() {
    for text in ["", ":", "___:", "She had no chief complaint, and her hospital course was calm.\n38°C"] {
        assert_eq!(cut(text), [None; 9]);
    }
}

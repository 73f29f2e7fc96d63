//! In any text, both finders of sections give spans that slice it and do not overlap.

#![no_main]

use noteshift_mimic::{SectionKind, SummarySections};
use noteshift_text::Document;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let summary = SummarySections::find(text);
    let kinds = SectionKind::ADMISSION.into_iter().chain([SectionKind::HospitalCourse]);
    let mut of_summary: Vec<_> = kinds.filter_map(|kind| summary.span(kind)).collect();
    of_summary.sort();

    let document = Document::new(text);
    let parts = document.sections().into_iter().flat_map(|section| section.heading.into_iter().chain([section.body]));
    for spans in [of_summary, parts.collect()] {
        assert!(spans.iter().all(|span| span.slice(text).is_some()));
        assert!(spans.is_sorted_by(|first, second| first.end() <= second.start()));
    }
    assert!(document.terms().all(|term| document.span(term.extent()).slice(text).is_some()));
});

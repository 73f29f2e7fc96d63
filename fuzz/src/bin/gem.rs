//! Any text is refused as a table, or is one whose types, options and mappings agree.

#![no_main]

use noteshift_gem::{CodeMapper, Gem, GemMapper, Grouping, MappingType, Policy, TableId};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for gem in TableId::ALL.into_iter().filter_map(|table_id| Gem::parse(text, table_id).ok()) {
        for grouping in [Grouping::Full, Grouping::FourDigits, Grouping::ThreeDigits] {
            assert_eq!(gem.type_counts(grouping).values().sum::<usize>(), gem.entries().len());
            let mapper = GemMapper::new([gem.clone()], gem.table_id().target(), Policy::KeepAll).unwrap();
            let mapper = mapper.with_grouping(grouping);
            for (code, entry) in gem.entries() {
                let (options, mapping_type) = (entry.options(grouping), entry.mapping_type(grouping));
                assert_eq!(options.is_empty(), mapping_type == MappingType::NoMap);
                assert!(options.len() < 2 || mapping_type.is_ambiguous());
                let mut union = options.concat();
                union.sort();
                union.dedup();
                assert_eq!(mapper.map(&[code]).unwrap().targets(), Some(union));
                mapper.map(&Vec::from_iter(code.parent())).unwrap();
            }
        }
    }
});

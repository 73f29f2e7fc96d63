use noteshift::{EncoderSpec, Error, Precision, ServerSpec, Silent};

fn on_a_server() -> EncoderSpec {
    let (mut spec, mut server) = (EncoderSpec::new("my-model"), ServerSpec::new("http://127.0.0.1:8080/v1"));
    server.context_tokens = Some(512);
    (spec.precision, spec.server) = (Precision::F32, Some(server));
    spec
}

#[test]
fn version_1_opens_and_a_later_one_is_refused() {
    let stored = include_str!("fixtures/encoder-v1.json");
    assert_eq!(serde_json::from_str::<EncoderSpec>(stored).unwrap(), on_a_server());
    let error = serde_json::from_str::<EncoderSpec>(&stored.replace("\"version\": 1", "\"version\": 2")).unwrap_err();
    assert!(error.to_string().contains("version 2"), "{error}");
}

#[test]
fn all_but_the_key_is_saved() {
    let mut spec = on_a_server();
    spec.server.as_mut().unwrap().api_key = "secret".into();
    let saved = serde_json::to_string(&spec).unwrap();
    assert!(!format!("{saved} {spec:?}").contains("secret"));
    assert_eq!(serde_json::from_str::<EncoderSpec>(&saved).unwrap(), on_a_server());
}

#[test]
fn a_setting_that_the_encoder_would_ignore_is_refused() {
    let mut spec = EncoderSpec::new("lexical");
    assert_eq!(spec.build(&Silent).unwrap().info().name(), "lexical");
    spec.max_tokens = Some(64);
    assert!(matches!(spec.build(&Silent).err(), Some(Error::Setting { name: "max_tokens", .. })));
}

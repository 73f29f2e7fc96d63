//! The settings that only ModernBERT has.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde_json::{Value, json};

use super::fields::Fields;
use crate::error::{Error, Result};

const GLOBAL: &str = "full_attention";
const LOCAL: &str = "sliding_attention";

/// In one layer of every `period`, tokens attend to all others. In the rest, to those up to `radius` away.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Modern {
    pub(crate) period: usize,
    pub(crate) radius: usize,
    /// The bases of the rotations' wavelengths.
    pub(crate) global_base: f64,
    pub(crate) local_base: f64,
    pub(crate) norm_bias: bool,
    pub(crate) attention_bias: bool,
    pub(crate) feed_forward_bias: bool,
}

#[derive(Deserialize)]
struct Rope {
    rope_type: Option<String>,
    rope_theta: Option<f64>,
}

impl Modern {
    /// Reads the fields of transformers 5, or else the older ones.
    pub(super) fn read(fields: &Fields<'_>, layers: usize, positions: usize) -> Result<Self> {
        let period = match fields.get::<Vec<String>>("layer_types")? {
            None => fields.count("global_attn_every_n_layers", 1, Some(3))?,
            Some(types) => {
                let period = types.iter().skip(1).position(|kind| kind == GLOBAL).map_or(layers, |index| index + 1);
                if !(0..layers).map(|layer| if layer % period == 0 { GLOBAL } else { LOCAL }).eq(&types) {
                    let supported = "full attention in the first layer and then at even steps";
                    return Err(Error::unsupported(fields.path, "layer_types", types.join(", "), supported));
                }
                period
            }
        };
        let ropes: BTreeMap<String, Rope> = fields.get("rope_parameters")?.unwrap_or_default();
        let scaled = ropes.values().filter_map(|rope| rope.rope_type.clone()).find(|kind| kind != "default");
        if let Some(kind) = scaled.or(fields.get::<Value>("rope_scaling")?.map(|scaling| scaling.to_string())) {
            return Err(Error::unsupported(fields.path, "rotary embedding", kind, "default"));
        }
        let base = |kind: &str, older: &str, default: f64| {
            let base = ropes.get(kind).and_then(|rope| rope.rope_theta).or(fields.get(older)?).unwrap_or(default);
            if base >= 1.0 { Ok(base) } else { Err(fields.problem("a `rope_theta` must be at least 1")) }
        };
        let is_on = |key| fields.get(key).map(Option::unwrap_or_default);
        Ok(Self {
            period,
            radius: (fields.count("local_attention", 0, Some(128))? / 2).min(positions),
            global_base: base(GLOBAL, "global_rope_theta", 160_000.0)?,
            local_base: base(LOCAL, "local_rope_theta", 10_000.0)?,
            norm_bias: is_on("norm_bias")?,
            attention_bias: is_on("attention_bias")?,
            feed_forward_bias: is_on("mlp_bias")?,
        })
    }

    /// Adds the older fields, which every release of transformers reads.
    pub(super) fn write(self, fields: &mut Value) {
        fields["global_attn_every_n_layers"] = json!(self.period);
        fields["local_attention"] = json!(2 * self.radius);
        fields["global_rope_theta"] = json!(self.global_base);
        fields["local_rope_theta"] = json!(self.local_base);
        fields["norm_bias"] = json!(self.norm_bias);
        fields["attention_bias"] = json!(self.attention_bias);
        fields["mlp_bias"] = json!(self.feed_forward_bias);
    }
}

impl fmt::Display for Modern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { period, radius, global_base, local_base, .. } = self;
        let biases = [self.norm_bias, self.attention_bias, self.feed_forward_bias];
        write!(f, "global every {period}, radius {radius}, bases {global_base} and {local_base}, biases {biases:?}")
    }
}

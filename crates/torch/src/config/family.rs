//! The families of models, and what each calls its settings and tensors in Hugging Face transformers.

/// A `model_type`.
#[derive(Debug)]
pub(crate) struct Family {
    pub(crate) name: &'static str,
    pub(super) keys: Keys,
    pub(crate) tensors: TensorNames,
    pub(super) has_token_types: bool,
    pub(super) placing: Placing,
}

/// How a model learns where a token stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Placing {
    /// An embedding for each position.
    FromZero,
    /// The same, counted from after the id of the padding token.
    AfterPadding,
    /// That, and a learned bias in attention for each range of distances.
    WithBuckets,
    /// Queries and keys are rotated.
    Rotary,
}

/// The names in `config.json`.
#[derive(Debug)]
pub(super) struct Keys {
    pub(super) width: &'static str,
    pub(super) feed_forward_width: &'static str,
    pub(super) layers: &'static str,
    pub(super) heads: &'static str,
    pub(super) activation: &'static str,
    pub(super) epsilon: &'static str,
}

#[derive(Debug)]
pub(crate) struct TensorNames {
    pub(crate) words: &'static str,
    pub(crate) embedding_norm: Option<&'static str>,
    /// The names from here to `contract` follow this and the layer's number.
    pub(crate) layer: &'static str,
    pub(crate) attention_norm: &'static str,
    /// The queries, keys and values: apart, or as one.
    pub(crate) projections: &'static [&'static str],
    pub(crate) attention_output: &'static str,
    pub(crate) feed_forward_norm: &'static str,
    pub(crate) expand: &'static str,
    pub(crate) contract: &'static str,
    /// A model that has this normalises before each block. The others do so after each residual sum.
    pub(crate) final_norm: Option<&'static str>,
}

/// Devlin et al. 2019.
pub(super) const BERT: Family = Family {
    name: "bert",
    keys: Keys {
        width: "hidden_size",
        feed_forward_width: "intermediate_size",
        layers: "num_hidden_layers",
        heads: "num_attention_heads",
        activation: "hidden_act",
        epsilon: "layer_norm_eps",
    },
    tensors: TensorNames {
        words: "embeddings.word_embeddings",
        embedding_norm: Some("embeddings.LayerNorm"),
        layer: "encoder.layer",
        attention_norm: "attention.output.LayerNorm",
        projections: &["attention.self.query", "attention.self.key", "attention.self.value"],
        attention_output: "attention.output.dense",
        feed_forward_norm: "output.LayerNorm",
        expand: "intermediate.dense",
        contract: "output.dense",
        final_norm: None,
    },
    has_token_types: true,
    placing: Placing::FromZero,
};

/// Shoeybi et al. 2019.
const MEGATRON_BERT: Family = Family {
    name: "megatron-bert",
    tensors: TensorNames {
        embedding_norm: None,
        attention_norm: "attention.ln",
        feed_forward_norm: "ln",
        final_norm: Some("encoder.ln"),
        ..BERT.tensors
    },
    ..BERT
};

/// Liu et al. 2019.
const ROBERTA: Family = Family { name: "roberta", placing: Placing::AfterPadding, ..BERT };

/// Sanh et al. 2019.
const DISTILBERT: Family = Family {
    name: "distilbert",
    keys: Keys {
        width: "dim",
        feed_forward_width: "hidden_dim",
        layers: "n_layers",
        heads: "n_heads",
        activation: "activation",
        ..BERT.keys
    },
    tensors: TensorNames {
        layer: "transformer.layer",
        attention_norm: "sa_layer_norm",
        projections: &["attention.q_lin", "attention.k_lin", "attention.v_lin"],
        attention_output: "attention.out_lin",
        feed_forward_norm: "output_layer_norm",
        expand: "ffn.lin1",
        contract: "ffn.lin2",
        ..BERT.tensors
    },
    has_token_types: false,
    ..BERT
};

/// Song et al. 2020.
const MPNET: Family = Family {
    name: "mpnet",
    tensors: TensorNames {
        attention_norm: "attention.LayerNorm",
        projections: &["attention.attn.q", "attention.attn.k", "attention.attn.v"],
        attention_output: "attention.attn.o",
        ..BERT.tensors
    },
    has_token_types: false,
    placing: Placing::WithBuckets,
    ..BERT
};

/// Warner et al. 2024.
const MODERNBERT: Family = Family {
    name: "modernbert",
    keys: Keys { activation: "hidden_activation", epsilon: "norm_eps", ..BERT.keys },
    tensors: TensorNames {
        words: "embeddings.tok_embeddings",
        embedding_norm: Some("embeddings.norm"),
        layer: "layers",
        attention_norm: "attn_norm",
        projections: &["attn.Wqkv"],
        attention_output: "attn.Wo",
        feed_forward_norm: "mlp_norm",
        expand: "mlp.Wi",
        contract: "mlp.Wo",
        final_norm: Some("final_norm"),
    },
    has_token_types: false,
    placing: Placing::Rotary,
};

pub(super) static FAMILIES: [Family; 8] = [
    BERT,
    MEGATRON_BERT,
    ROBERTA,
    Family { name: "xlm-roberta", ..ROBERTA },
    Family { name: "camembert", ..ROBERTA },
    DISTILBERT,
    MPNET,
    MODERNBERT,
];

pub(super) const SUPPORTED: &str =
    "bert, megatron-bert, roberta, xlm-roberta, camembert, distilbert, mpnet, modernbert";

/// What comes before every tensor's name in a checkpoint that has a task head.
pub(crate) const HEADED_PREFIXES: [&str; 5] = ["bert.", "roberta.", "distilbert.", "mpnet.", "model."];

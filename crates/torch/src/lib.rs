//! BERT-family encoders on libtorch.

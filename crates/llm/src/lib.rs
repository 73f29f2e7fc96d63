//! An OpenAI-compatible chat client, and the explainer built on it.

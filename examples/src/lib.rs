//! The noteshift programs.

//! Terminal, JSON and HTML reports of a shift.

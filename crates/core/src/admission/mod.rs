//! Hospital admissions, and the stage that matches them.

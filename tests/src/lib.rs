//! The reference tree-walker, and what the tests share.

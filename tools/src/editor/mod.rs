//! Answers an editor's questions about trees and scenarios.

mod scenario;

//! Lines and columns from byte offsets, in constant time even for a file that is one long line.

/// The bytes between two recorded positions.
const STRIDE: usize = 64;

/// The line and column at every [`STRIDE`] bytes of a text.
#[derive(Clone, Debug)]
pub struct Positions(Vec<(u32, u32)>);

impl Positions {
    pub fn of(text: &str) -> Self {
        let mut position = (1, 1);
        let mut marks = vec![position];
        for chunk in text.as_bytes().chunks_exact(STRIDE) {
            position = advance(position, chunk);
            marks.push(position);
        }
        Self(marks)
    }

    pub fn find(&self, text: &str, offset: usize) -> (u32, u32) {
        let mark = offset / STRIDE;
        advance(self.0[mark], &text.as_bytes()[mark * STRIDE..offset])
    }
}

fn advance((mut line, mut column): (u32, u32), bytes: &[u8]) -> (u32, u32) {
    for byte in bytes {
        match byte {
            b'\n' => (line, column) = (line + 1, 1),
            // These continue a character.
            0x80..=0xBF => {}
            _ => column += 1,
        }
    }
    (line, column)
}

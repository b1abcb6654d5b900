use super::kernels::SparseInput;

/// Examples for a network. Each is a binary picture, and those of its other inputs that are not zero.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    rows: Vec<u16>,
    entries: Vec<SparseInput>,
    /// Where each example starts in `rows` and in `entries`.
    starts: Vec<(usize, usize)>,
}

impl Batch {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.entries.clear();
        self.starts.clear();
    }

    /// Starts an example. Bit `x` of a row is column `x`, and the rows after the last given are empty.
    #[inline]
    pub fn begin(&mut self, picture: &[u16]) {
        self.starts.push((self.rows.len(), self.entries.len()));
        self.rows.extend_from_slice(picture);
    }

    /// Adds to an input of the newest example.
    #[inline(always)]
    pub fn add(&mut self, input: usize, value: f32) {
        self.entries.push((input as u32, value));
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    #[inline]
    pub fn example(&self, index: usize) -> (&[u16], &[SparseInput]) {
        let start = self.starts[index];
        let end = self.starts.get(index + 1);
        let end = end.copied().unwrap_or((self.rows.len(), self.entries.len()));
        (&self.rows[start.0..end.0], &self.entries[start.1..end.1])
    }
}

//! Turns bit masks into a list of positions, with hardly a branch.

/// A list that is being replaced with the positions of the bits that are set in some masks.
pub struct Positions<'a> {
    list: &'a mut Vec<u32>,
    /// How many positions have been written. The rest of `list` is junk.
    count: usize,
    /// The position of the next mask's lowest bit.
    start: u32,
}

impl<'a> Positions<'a> {
    /// Starts to replace `list`. The first mask's lowest bit stands for position `start`.
    #[inline(always)]
    pub fn new(list: &'a mut Vec<u32>, start: u32) -> Self {
        Positions { list, count: 0, start }
    }

    /// Adds the positions in the mask of the next 64 bytes.
    #[inline(always)]
    pub fn push(&mut self, mut mask: u64) {
        if self.list.len() < self.count + 64 {
            self.list.resize(self.count + 128, 0);
        }
        let slots = &mut self.list[self.count..self.count + 64];
        self.count += mask.count_ones() as usize;
        // Writing a few too many positions spares a branch for each.
        for slots in slots.chunks_exact_mut(4) {
            for slot in slots {
                *slot = self.start + mask.trailing_zeros();
                mask &= mask.wrapping_sub(1);
            }
            if mask == 0 {
                break;
            }
        }
        self.start += 64;
    }

    /// Drops the junk from the end of the list.
    #[inline(always)]
    pub fn finish(self) {
        self.list.truncate(self.count);
    }
}

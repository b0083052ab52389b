/// A row of bits, some of which may be `-`. Bit 0 is the leftmost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cube {
    specified: u128,
    ones: u128,
}

/// The first bits of a cube, which mostly suffice to tell that it misses another.
#[derive(Clone, Copy, Debug, Default)]
pub struct CubeStart {
    specified: u16,
    ones: u16,
}

impl CubeStart {
    pub fn may_overlap(self, other: Self) -> bool {
        (self.ones ^ other.ones) & self.specified & other.specified == 0
    }
}

impl Cube {
    pub const MAX_WIDTH: usize = u128::BITS as usize;

    /// Nothing unless the text is at most [`Self::MAX_WIDTH`] of `0`, `1` and `-`.
    pub fn parse(text: &str) -> Option<Self> {
        if text.len() > Self::MAX_WIDTH {
            return None;
        }
        text.bytes().enumerate().try_fold(Self::default(), |cube, (bit, byte)| match byte {
            b'-' => Some(cube),
            b'0' | b'1' => Some(cube.with(bit, byte == b'1')),
            _ => None,
        })
    }

    /// The vector that spells `number` in binary.
    pub fn of_number(number: usize, width: usize) -> Self {
        (0..width)
            .fold(Self::default(), |cube, bit| cube.with(bit, number >> (width - 1 - bit) & 1 == 1))
    }

    pub fn bit(self, bit: usize) -> Option<bool> {
        (self.specified >> bit & 1 == 1).then_some(self.ones >> bit & 1 == 1)
    }

    /// Specifies a bit that is `-`.
    pub fn with(self, bit: usize, value: bool) -> Self {
        Self { specified: self.specified | 1 << bit, ones: self.ones | u128::from(value) << bit }
    }

    pub fn specified_bits(self) -> u128 {
        self.specified
    }

    /// Makes a bit `-`.
    pub fn without(self, bit: usize) -> Self {
        Self { specified: self.specified & !(1 << bit), ones: self.ones & !(1 << bit) }
    }

    /// With each specified bit flipped.
    pub fn opposite(self) -> Self {
        Self { specified: self.specified, ones: self.ones ^ self.specified }
    }

    pub fn start(self) -> CubeStart {
        CubeStart { specified: self.specified as u16, ones: self.ones as u16 }
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.ones ^ other.ones) & self.specified & other.specified == 0
    }

    /// What two overlapping cubes have in common.
    pub fn intersection(self, other: Self) -> Self {
        Self { specified: self.specified | other.specified, ones: self.ones | other.ones }
    }

    /// The vector with 0 for each `-`.
    pub fn first_vector(self) -> Self {
        Self { specified: u128::MAX, ones: self.ones }
    }

    pub fn text(self, width: usize) -> String {
        (0..width).map(|bit| self.bit(bit).map_or('-', |one| if one { '1' } else { '0' })).collect()
    }
}

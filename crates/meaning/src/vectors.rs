//! One vault's vectors, in a file that servers share and only ever add to.
//!
//! The file starts with [`MAGIC`] and eight bytes that change when it is rewritten. Each record is a
//! passage's key, a scale, and one signed byte for each dimension. It is a cache: a file in any other
//! form is started again.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use vault::create_private_dir;

use crate::passage::Key;

const MAGIC: [u8; 8] = *b"MBVEC\0\0\x01";
const HEADER_BYTES: usize = 16;
const KEY_BYTES: usize = size_of::<Key>();
const SCALE_BYTES: usize = size_of::<f32>();

/// The file, and a copy of it in memory.
pub struct Vectors {
    path: PathBuf,
    record_bytes: usize,
    /// The file as far as it has been read.
    bytes: Vec<u8>,
    /// Where each record starts in `bytes`.
    offsets: HashMap<Key, usize>,
}

/// A vector as it is stored. Each number is `scale` times a signed byte.
pub struct Packed {
    scale: f32,
    steps: Vec<u8>,
}

impl Packed {
    pub fn new(vector: &[f32]) -> Packed {
        let largest = vector.iter().map(|x| x.abs()).fold(f32::EPSILON, f32::max);
        let scale = largest / f32::from(i8::MAX);
        let in_steps = |x: &f32| ((x / scale).round() as i8).cast_unsigned();
        Packed {
            scale,
            steps: vector.iter().map(in_steps).collect(),
        }
    }
}

impl Vectors {
    /// Vectors of `width` numbers. Nothing is read until [`Vectors::catch_up`].
    pub fn new(path: PathBuf, width: usize) -> Vectors {
        Vectors {
            path,
            record_bytes: KEY_BYTES + SCALE_BYTES + width,
            bytes: Vec::new(),
            offsets: HashMap::new(),
        }
    }

    pub fn has(&self, key: Key) -> bool {
        self.offsets.contains_key(&key)
    }

    /// The cosine between a passage and `query`, if the passage has a vector.
    pub fn nearness(&self, key: Key, query: &Packed) -> Option<f32> {
        let (scale, steps) = self.scale_and_steps(key)?;
        Some(dot(steps, &query.steps) as f32 * scale * query.scale)
    }

    /// A passage's vector, if it has one.
    pub fn get(&self, key: Key) -> Option<Vec<f32>> {
        let (scale, steps) = self.scale_and_steps(key)?;
        let number = |step: &u8| f32::from(step.cast_signed()) * scale;
        Some(steps.iter().map(number).collect())
    }

    /// Reads what other servers have added, and gives the file, locked and at its end.
    pub fn catch_up(&mut self) -> io::Result<File> {
        let mut file = self.open_locked()?;

        let mut header = [0; HEADER_BYTES];
        let is_ours = file.read_exact(&mut header).is_ok() && header.starts_with(&MAGIC);
        if !is_ours {
            self.start_again(&mut file)?;
        } else if !self.bytes.starts_with(&header) {
            // The file is new to us, or another server has rewritten it.
            self.forget_all(header.to_vec());
        }

        self.read_new_records(&mut file)?;
        // A record that a crash left unfinished is written over.
        file.seek(SeekFrom::Start(self.bytes.len() as u64))?;
        Ok(file)
    }

    /// Stores those of `vectors` that no other server has stored meanwhile.
    pub fn add(&mut self, vectors: impl IntoIterator<Item = (Key, Packed)>) -> io::Result<()> {
        let mut file = self.catch_up()?;

        let mut records = Vec::new();
        for (key, packed) in vectors {
            if !self.has(key) {
                records.extend(key.to_le_bytes());
                records.extend(packed.scale.to_le_bytes());
                records.extend(packed.steps);
            }
        }
        self.append(&mut file, &records)
    }

    /// Forgets all but `keys`, if that saves a quarter of the file.
    pub fn keep_only(&mut self, keys: &HashSet<Key>) -> io::Result<()> {
        let mut file = self.catch_up()?;
        let saves_a_quarter = keys.len() * 4 < self.offsets.len() * 3;
        if !saves_a_quarter {
            return Ok(());
        }

        let kept: Vec<&[u8]> = keys.iter().filter_map(|&key| self.record(key)).collect();
        let records = kept.concat();
        self.start_again(&mut file)?;
        self.append(&mut file, &records)
    }

    fn scale_and_steps(&self, key: Key) -> Option<(f32, &[u8])> {
        let (scale, steps) = self.record(key)?[KEY_BYTES..].split_first_chunk()?;
        Some((f32::from_le_bytes(*scale), steps))
    }

    fn record(&self, key: Key) -> Option<&[u8]> {
        let start = *self.offsets.get(&key)?;
        Some(&self.bytes[start..start + self.record_bytes])
    }

    fn open_locked(&self) -> io::Result<File> {
        if let Some(folder) = self.path.parent() {
            create_private_dir(folder)?;
        }
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&self.path)?;
        file.lock()?;
        Ok(file)
    }

    /// Takes whole records only.
    fn read_new_records(&mut self, file: &mut File) -> io::Result<()> {
        let known = self.bytes.len();
        file.seek(SeekFrom::Start(known as u64))?;
        if let Err(cause) = file.read_to_end(&mut self.bytes) {
            self.bytes.truncate(known);
            return Err(cause);
        }

        let unfinished = (self.bytes.len() - known) % self.record_bytes;
        self.bytes.truncate(self.bytes.len() - unfinished);
        self.index_from(known);
        Ok(())
    }

    /// Empties the file. Its new header tells other servers to forget what they have read.
    fn start_again(&mut self, file: &mut File) -> io::Result<()> {
        self.forget_all([MAGIC, rand::random()].concat());
        file.set_len(0)?;
        file.rewind()?;
        file.write_all(&self.bytes)
    }

    fn forget_all(&mut self, header: Vec<u8>) {
        self.bytes = header;
        self.offsets = HashMap::new();
    }

    fn append(&mut self, file: &mut File, records: &[u8]) -> io::Result<()> {
        file.write_all(records)?;

        let start = self.bytes.len();
        self.bytes.extend(records);
        self.index_from(start);
        Ok(())
    }

    fn index_from(&mut self, start: usize) {
        for offset in (start..self.bytes.len()).step_by(self.record_bytes) {
            if let Some(&key) = self.bytes[offset..].first_chunk() {
                self.offsets.insert(Key::from_le_bytes(key), offset);
            }
        }
    }
}

/// The dot product of two rows of signed bytes. Multiplying in 16 bits vectorises best.
fn dot(left: &[u8], right: &[u8]) -> i32 {
    let signed = |byte: &u8| i16::from(byte.cast_signed());
    let pairs = left.iter().zip(right);
    pairs.map(|(a, b)| i32::from(signed(a) * signed(b))).sum()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_record_is_a_key_a_scale_and_signed_bytes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("vectors");
        let mut vectors = Vectors::new(path.clone(), 2);
        vectors.add([(258, Packed::new(&[-254.0, 6.0]))]).unwrap();

        let file = fs::read(path).unwrap();
        let key = [2, 1, 0, 0, 0, 0, 0, 0];
        let record = [&key[..], &2f32.to_le_bytes(), &[0x81, 3]].concat();
        assert!(file.starts_with(b"MBVEC\0\0\x01"));
        assert_eq!(file[16..], record);
    }

    #[test]
    fn servers_share_vectors_across_a_torn_write_and_a_rewrite() {
        let folder = tempfile::tempdir().unwrap();
        let mut first = Vectors::new(folder.path().join("vectors"), 2);
        let mut second = Vectors::new(folder.path().join("vectors"), 2);

        first.add([(1, Packed::new(&[0.6, -0.8]))]).unwrap();
        first.catch_up().unwrap().write_all(b"torn").unwrap();
        second.add([(2, Packed::new(&[1.0, 0.0]))]).unwrap();
        first.catch_up().unwrap();

        let query = Packed::new(&[0.0, 1.0]);
        assert!((first.nearness(1, &query).unwrap() + 0.8).abs() < 0.01);
        assert_eq!(first.nearness(2, &query), Some(0.0));

        second.keep_only(&HashSet::from([2])).unwrap();
        first.catch_up().unwrap();
        assert!(!first.has(1));
        assert!(first.has(2));
    }
}

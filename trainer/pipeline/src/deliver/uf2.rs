//! The UF2 format, which boot loaders such as the Pico's take by drag and drop.

const MAGIC_START: [u32; 2] = [0x0A32_4655, 0x9E5D_5157];
const MAGIC_END: u32 = 0x0AB1_6F30;
const HAS_FAMILY: u32 = 0x2000;
const BLOCK_SIZE: usize = 512;
/// The only payload size that the boot ROM accepts.
const PAGE_SIZE: usize = 256;

/// A file that writes `bytes` to flash at `address`, the start of a 4 KiB sector, on a chip of
/// this `family`.
pub fn encode(family: u32, address: u32, bytes: &[u8]) -> Vec<u8> {
    let blocks = bytes.len().div_ceil(PAGE_SIZE) as u32;
    let mut file = Vec::new();
    for (number, page) in (0..).zip(bytes.chunks(PAGE_SIZE)) {
        let size = PAGE_SIZE as u32;
        let target = address + number * size;
        let fields = [HAS_FAMILY, target, size, number, blocks, family];
        let start = file.len();
        let header = MAGIC_START.into_iter().chain(fields);
        file.extend(header.flat_map(u32::to_le_bytes));
        file.extend(page);
        file.resize(file.len() + PAGE_SIZE - page.len(), 0xFF);
        file.resize(start + BLOCK_SIZE - 4, 0);
        file.extend(MAGIC_END.to_le_bytes());
    }
    file
}

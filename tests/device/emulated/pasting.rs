//! A page of text that arrives faster than the kiosk can answer it.

use std::fs;
use std::io::{ErrorKind, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::thread::sleep;
use std::time::Duration;

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use xtask::emulator::console;
use xtask::firmware::Board;
use xtask::process::Running;

use super::start;
use crate::console::session;
use crate::models::{starter, visitors_questions};

/// 4 KiB of questions, and the lines that the kiosk shows for them on the host.
fn page() -> (Vec<u8>, String) {
    let mut page = visitors_questions().join(&b'\r').repeat(2);
    page.truncate(4095);
    page.push(b'\r');
    assert_eq!(page.len(), 4096);
    let (screen, _) = session(&fs::read(starter()).unwrap(), 4096, &page);
    (page, screen)
}

#[test]
fn every_board_answers_each_line_of_a_pasted_page() {
    let (page, screen) = page();
    for board in Board::EMULATED.into_iter().chain([Board::Pico]) {
        let mut chip = start(board, Some(&starter()));
        for (number, line) in screen.strip_suffix("> ").unwrap().lines().enumerate() {
            assert_eq!(chip.read_line().unwrap(), line, "{board:?}");
            if number == 0 {
                chip.write(&page).unwrap();
            }
        }
    }
}

/// QEMU holds back what a UART has no room for, where a wire would lose it. So this stalls the
/// kiosk on its output, and the whole page must still be taken off the line. QEMU's other UARTs
/// cannot be stalled without stopping the emulator.
#[test]
fn the_page_is_received_while_the_kiosk_reads_none_of_it() {
    let (page, screen) = page();
    for board in [Board::Microbit, Board::Mps2An505] {
        let (line, mut keyboard) = std::io::pipe().unwrap();
        let (mut output, mut display) = UnixStream::pair().unwrap();
        let mut command = console(board, &board.build().unwrap(), Some(&starter())).unwrap();
        command.stdin(line.try_clone().unwrap());
        command.stdout(OwnedFd::from(output.try_clone().unwrap()));
        let _qemu = Running::start(&mut command).unwrap();
        display
            .set_read_timeout(Some(Duration::from_secs(120)))
            .unwrap();
        let mut read = |length: usize| {
            let mut bytes = vec![0; length];
            display.read_exact(&mut bytes).unwrap();
            String::from_utf8(bytes).unwrap()
        };
        let (greeting, answers) = screen.split_at(screen.find("> ").unwrap() + 2);
        assert_eq!(read(greeting.len()), greeting);

        output.set_nonblocking(true).unwrap();
        let mut filler = 0;
        loop {
            match output.write(b".") {
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                written => filler += written.unwrap(),
            }
        }
        keyboard.write_all(&page).unwrap();
        let is_received = |_| {
            sleep(Duration::from_millis(20));
            let unread = PollFd::new(line.as_fd(), PollFlags::POLLIN);
            poll(&mut [unread], PollTimeout::ZERO) == Ok(0)
        };
        assert!((0..6000).any(is_received), "{board:?}");
        read(filler);
        assert_eq!(read(answers.len()), answers, "{board:?}");
    }
}

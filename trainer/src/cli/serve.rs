use std::io::{ErrorKind, IsTerminal};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use anyhow::{Context, Result};
use hcnn_project::files;
use hcnn_workbench::Claim;

use super::show;

/// A bookmark keeps working, unless another program has taken this.
const USUAL_PORT: u16 = 8642;

/// Opens the workbench in your browser, to edit, try, review and publish your questions
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trainer serve my-kiosk")]
pub struct Args {
    /// The project's folder, which is made if need be
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The port on this computer to listen on; 0 for any [default: 8642, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_browser: bool,
    /// A kiosk's serial port to offer beside those that the system lists. May be repeated
    #[arg(long, value_name = "PORT")]
    device: Vec<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        (std::fs::create_dir_all(&self.dir).and_then(|()| std::env::set_current_dir(&self.dir)))
            .with_context(|| format!("cannot use the folder {}", files::name(&self.dir)))?;
        let claim = Claim::take()?;
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let port = self.port.unwrap_or(USUAL_PORT);
        let listener = match bind(port) {
            Err(error) if error.kind() == ErrorKind::AddrInUse && self.port.is_none() => bind(0),
            bound => bound,
        };
        let listener = listener
            .with_context(|| format!("cannot listen on port {port}; choose another with --port"))?;
        let [address, once] = claim.announce(listener.local_addr()?)?;
        show(format!(
            "the workbench is at {address}\nleave this window open; Ctrl-C stops it\n"
        ))?;
        if !self.no_browser && std::io::stdout().is_terminal() {
            // The address is printed for a computer that has no browser.
            let _ = open::that_detached(once);
        }
        hcnn_workbench::run(listener, claim, self.device)
    }
}

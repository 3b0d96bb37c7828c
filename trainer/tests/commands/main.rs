//! The `trainer` command, as users run it.

mod asking;
mod chat_server;
mod choices;
mod conversing;
mod converting;
mod exporting;
mod files;
mod fitting;
mod folder;
mod lobby;
mod options;
mod passages;
mod project;
mod publishing;
mod quality;
mod reviewing;
mod screen;
mod serving;
mod shells;
mod signing;
mod sources;
mod stored;
mod suggesting;
mod teacher;
mod visitors;

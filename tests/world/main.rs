//! The real binary in a world that changes around it: tables are rewritten, types and policies change, servers freeze.

#[path = "../support/mod.rs"]
mod support;

#[path = "../databases/accounts.rs"]
#[allow(dead_code, reason = "shared with another test binary")]
mod accounts;
#[path = "../databases/proxy.rs"]
#[allow(dead_code, reason = "shared with another test binary")]
mod proxy;

mod alerts;
mod commands;
mod dates;
mod encodings;
mod errors;
mod evidence;
mod feeds;
mod identity;
mod inheritance;
mod keys;
mod kills;
mod logins;
mod masks;
mod policies;
mod pooler;
mod readers;
mod receiver;
mod rewrites;
mod sqlite;
mod stage;
mod stalls;
mod statistics;
mod types;
mod urls;
mod zones;

//! The native methods of `scalasca.cubex.cube.NativeReport`.
//!
//! Java holds a number for each report, never a pointer, so a stale one is an exception. Definitions
//! cross as one array per tree, and values as one array per block of a table.

mod analyses;
mod edits;
mod failure;
mod records;
mod session;
mod tables;

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use jni::EnvUnowned;
use jni::objects::{JByteArray, JLongArray, JObject};
use jni::sys::{jint, jlong};

use edits::Addition;
use failure::{Failure, guard};
use session::Session;
use tables::Table;

fn text(env: &jni::Env<'_>, utf8: &JByteArray<'_>) -> Result<String, Failure> {
    Ok(String::from_utf8_lossy(&env.convert_byte_array(utf8)?).into_owned())
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn span(first: jint, count: jint) -> Range<usize> {
    first as u32 as usize..first as u32 as usize + count as u32 as usize
}

/// Opens a report and returns its handle.
#[unsafe(export_name = "Java_scalasca_cubex_cube_NativeReport_openFile")]
extern "system" fn open_file<'a>(
    mut env: EnvUnowned<'a>,
    _: JObject<'a>,
    path: JByteArray<'a>,
) -> jlong {
    guard(&mut env, |env| Session::open(text(env, &path)?.as_ref()))
}

/// Returns the handle of a new report with nothing in it.
#[unsafe(export_name = "Java_scalasca_cubex_cube_NativeReport_create")]
extern "system" fn create<'a>(mut env: EnvUnowned<'a>, _: JObject<'a>) -> jlong {
    guard(&mut env, |_| Ok(Session::create()))
}

/// Frees a report once its running queries have ended.
#[unsafe(export_name = "Java_scalasca_cubex_cube_NativeReport_release")]
extern "system" fn release<'a>(mut env: EnvUnowned<'a>, _: JObject<'a>, handle: jlong) {
    guard(&mut env, |_| {
        Session::release(handle);
        Ok(())
    })
}

/// One part of the definitions, as they are in the file.
#[unsafe(export_name = "Java_scalasca_cubex_cube_NativeReport_records")]
extern "system" fn records<'a>(
    mut env: EnvUnowned<'a>,
    _: JObject<'a>,
    handle: jlong,
    part: jint,
) -> JByteArray<'a> {
    guard(&mut env, |env| {
        Ok(env.byte_array_from_slice(&records::encode(Session::find(handle)?.original(), part)?)?)
    })
}

/// A block of a table, row by row.
#[unsafe(export_name = "Java_scalasca_cubex_cube_NativeReport_fetch")]
extern "system" fn fetch<'a>(
    mut env: EnvUnowned<'a>,
    _: JObject<'a>,
    handle: jlong,
    metric: jint,
    table: jint,
    first_row: jint,
    rows: jint,
    first_column: jint,
    columns: jint,
    spare: JLongArray<'a>,
) -> JLongArray<'a> {
    guard(&mut env, |env| {
        let session = Session::find(handle)?;
        let table = Table::decode(metric, table)?;
        let report = if table.is_interpreted { session.interpreted() } else { session.current() };
        let values = table.block(&report, span(first_row, rows), span(first_column, columns))?;
        let words = table.words(&values);
        let fits = !spare.is_null() && spare.len(env)? == words.len();
        let array = if fits { spare } else { env.new_long_array(words.len())? };
        array.set_region(env, 0, &words)?;
        Ok(array)
    })
}

/// The rows of one of the analyses of `Analysis.java`.
#[unsafe(export_name = "Java_scalasca_cubex_cube_NativeReport_analyse")]
extern "system" fn analyse<'a>(
    mut env: EnvUnowned<'a>,
    _: JObject<'a>,
    handle: jlong,
    kind: jint,
    metric: jint,
    cnode: jint,
    region: jint,
    flags: jint,
) -> JByteArray<'a> {
    guard(&mut env, |env| {
        let report = Session::find(handle)?.for_analysis()?;
        let question = analyses::Question::decode(metric, cnode, region, flags);
        Ok(env.byte_array_from_slice(&question.answer(&report, kind)?)?)
    })
}

/// Adds an entity.
#[unsafe(export_name = "Java_scalasca_cubex_cube_NativeReport_define")]
extern "system" fn define<'a>(
    mut env: EnvUnowned<'a>,
    _: JObject<'a>,
    handle: jlong,
    kind: jint,
    parent: jint,
    detail: jint,
    value_type: JByteArray<'a>,
) {
    guard(&mut env, |env| {
        let addition = Addition::decode(kind, parent, detail, &text(env, &value_type)?)?;
        Session::find(handle)?.define(addition);
        Ok(())
    })
}

/// Replaces a stored number.
#[unsafe(export_name = "Java_scalasca_cubex_cube_NativeReport_store")]
extern "system" fn store<'a>(
    mut env: EnvUnowned<'a>,
    _: JObject<'a>,
    handle: jlong,
    metric: jint,
    cnode: jint,
    location: jint,
    word: jlong,
) {
    guard(&mut env, |_| {
        let (metric, cnode) =
            (cuber::MetricId::new(metric as u32), cuber::CnodeId::new(cnode as u32));
        Session::find(handle)?.store(metric, cnode, location as usize, word)
    })
}

//! How many bytes of OTF2 events scorep-score expects of one visit, timestamps included.

use cuber::{CnodeId, Definitions, Entity, Paradigm, Parameter, RegionId};
use hashbrown::HashMap;

use super::kind::{is_instance, paradigm};

const ARGUMENT_COUNT: &str = "Score-P::ProgramArguments::numberOfArguments";

/// A record that may exceed 254 bytes has this many more for its length.
const LONG_LENGTH: u64 = 8;

pub(super) struct EventSizes<'a> {
    definitions: &'a Definitions,
    /// By region id.
    per_visit: Vec<u64>,
    per_number: u64,
    per_text: u64,
    pub(super) per_hit: u64,
}

/// The bytes of a reference to each kind of definition, which depend on how many there are.
struct Widths<'a>(&'a Definitions);

impl Widths<'_> {
    fn of(&self, kind: &str) -> u64 {
        let Self(definitions) = self;
        let key = format!("Score-P::DefinitionCounters::{kind}");
        let stated = definitions.attribute(Entity::Report, &key);
        let count = stated.and_then(|count| count.trim().parse().ok()).or_else(|| match kind {
            "Region" => Some(definitions.regions().len()),
            "Metric" => {
                Some(definitions.metrics().filter(|&id| !definitions.metric(id).ghost).count())
            }
            _ => None,
        });
        match count {
            Some(0..=1) => 1,
            Some(2..=0x100) => 2,
            Some(0x101..=0x1_0000) => 3,
            Some(0x1_0001..=0x100_0000) => 4,
            _ => 5,
        }
    }
}

impl<'a> EventSizes<'a> {
    pub(super) fn new(definitions: &'a Definitions, counters: u8, is_sampled: bool) -> Self {
        let widths = Widths(definitions);
        let by_name = events_by_name(&widths);
        let by_prefix = events_by_prefix(&widths);
        let (context, string) = (widths.of("CallingContext"), widths.of("String"));
        let enter_and_leave = 20 + 2 * widths.of("Region");
        let counter_records = match u64::from(counters) {
            0 => 0,
            n => 15 + 2 * widths.of("Metric") + 20 * n + if n < 25 { 0 } else { 2 * LONG_LENGTH },
        };
        let arguments = definitions.regions().filter_map(|id| {
            definitions.attribute(id, ARGUMENT_COUNT)?.trim().parse::<u32>().ok().map(u64::from)
        });
        let begin_and_end = arguments
            .max()
            .map_or(0, |n| 36 + string + 5 * n + if n < 49 { 0 } else { LONG_LENGTH });
        let mut is_root = vec![false; definitions.regions().len()];
        for root in definitions.call_tree().roots() {
            is_root[definitions.cnode(root).callee.index()] = true;
        }
        let per_visit = |id: RegionId| {
            let region = definitions.region(id);
            let (name, paradigm) = (region.name, paradigm(&region));
            let own = match (paradigm, name) {
                (Paradigm::Sampling, _) => return 0,
                _ if is_instance(&region) => 0,
                _ if is_sampled => counter_records + 27 + 2 * context,
                (Paradigm::Measurement, _) | (Paradigm::User, "MEASUREMENT OFF") => counter_records,
                _ => counter_records + enter_and_leave,
            };
            let is_program =
                is_root[id.index()] && !matches!(paradigm, Paradigm::Cuda | Paradigm::OpenCl);
            let prefixed = by_prefix.iter().filter(|(prefix, _)| name.starts_with(prefix));
            own + if is_program { begin_and_end } else { 0 }
                + by_name.get(name).unwrap_or(&0)
                + prefixed.map(|(_, bytes)| bytes).sum::<u64>()
        };
        Self {
            definitions,
            per_visit: definitions.regions().map(per_visit).collect(),
            per_number: 20 + widths.of("Parameter"),
            per_text: 11 + widths.of("Parameter") + string,
            per_hit: 16 + context + widths.of("InterruptGenerator"),
        }
    }

    pub(super) fn per_visit(&self, region: RegionId) -> u64 {
        self.per_visit[region.index()]
    }

    /// What the parameters of a call path add to each visit.
    pub(super) fn of_parameters(&self, cnode: CnodeId) -> u64 {
        let size = |(_, value)| match value {
            Parameter::Number(_) => self.per_number,
            Parameter::Text(_) => self.per_text,
        };
        self.definitions.parameters(cnode).map(size).sum()
    }
}

fn events_by_prefix(widths: &Widths<'_>) -> [(&'static str, u64); 7] {
    let comm = widths.of("Comm");
    [
        ("!$omp parallel", 51 + 2 * comm),
        ("!$omp task", 21 + comm),
        ("!$omp task ", 33 + 2 * comm),
        ("pthread_create", 60 + 3 * comm),
        ("pthread_join", 20 + comm),
        ("TRACE BUFFER FLUSH", 19),
        ("MEASUREMENT OFF", 24),
    ]
}

/// What scorep-score overlooks, such as `MPI_Recv_init` and `close`, is left out here too.
fn events_by_name(widths: &Widths<'_>) -> HashMap<String, u64> {
    let [comm, window, handle, file] =
        ["Comm", "RmaWin", "IoHandle", "IoFile"].map(|kind| widths.of(kind));
    let table = [
        ("MPI_{Send,Bsend,Rsend,Ssend,Recv}", 30 + comm),
        ("MPI_Sendrecv{,_replace}", 60 + 2 * comm),
        ("MPI_I{,b,r,s}send MPI_{S,Bs,Rs,Ss}end_init MPI_Irecv{,_init}", 58 + comm),
        (
            "MPI_{Allgather,Gather,Scatter}{,v} MPI_Alltoall{,v,w} MPI_Reduce_scatter{,_block}
             MPI_{Allreduce,Barrier,Bcast,Exscan,Reduce,Scan}",
            37 + comm,
        ),
        (
            "MPI_I{allgather,gather,scatter}{,v} MPI_Ialltoall{,v,w} MPI_Ireduce_scatter{,_block}
             MPI_I{allreduce,barrier,bcast,exscan,reduce,scan}",
            55 + comm,
        ),
        ("omp_{,un}set_{,nest_}lock", 22),
        ("pthread_mutex_unlock pthread_cond_{,timed}wait", 44),
        (
            "shmem_{short,int,long,longlong,float,double,longdouble}_{p,g,put,get,iput,iget}
             shmem_char_{p,g,put,get} shmem_{,i}{put,get}{16,32,64,128} shmem_{put,get}mem
             hipMemcpy{,HtoD,DtoH,DtoD,FromSymbol}{,Async} hipMemcpyWithStream",
            54 + 2 * window,
        ),
        (
            "shmem_{short,int,long,longlong}_{swap,cswap,fadd,finc,add,inc}
             shmem_{,float_,double_}swap",
            35 + window,
        ),
        (
            "shmem_barrier{,_all} shmem_{broadcast,collect,fcollect}{32,64}
             shmem_{short,int,long,longlong}_{and,or,xor}_to_all
             shmem_{short,int,long,longlong,float,double,longdouble}_{min,max,sum,prod}_to_all
             shmem_complex{f,d}_{sum,prod}_to_all",
            51 + window,
        ),
        ("shmem_barrier_all", 20 + window),
        ("shmem_{,short_,int_,long_,longlong_}wait{,_until}", 2 + window),
        ("shmem_{set,test}_lock", 17 + window),
        ("shmem_clear_lock", 16 + window),
        ("MPI_File_open {creat,open,fopen}{,64} openat fdopen freopen", 33 + 2 * handle),
        ("MPI_File_{close,delete} unlink{,at}", 12 + file),
        ("MPI_File_seek{,_shared} {lseek,fseeko}{,64} fseek fsetpos rewind", 30 + handle),
        (
            "MPI_File_{read,write}{,_all,_at,_at_all,_ordered,_shared}
             {,f}{read,write} p{read,write}{,64} {,p}{read,write}v f{,data}sync syncfs lio_listio
             fflush f{get,put}{c,s} {,v}{,f}{printf,scanf} getc {get,put}{char,s}",
            64 + 2 * handle,
        ),
        (
            "MPI_File_i{read,write}{,_all,_at,_at_all,_shared}
             MPI_File_{read,write}_{all,at_all,ordered}_{begin,end}
             aio_{read,write,error,return,cancel}",
            20 + handle,
        ),
        ("sync", 40 + 2 * handle),
        ("dup{,2,3} fcntl", 16 + 2 * handle),
        ("lockf f{,try}lockfile", 24 + 2 * handle),
        ("funlockfile", 12 + handle),
    ];
    // From version 9 on, making or freeing a communicator is a collective with one more event.
    let communicators = [
        (
            "MPI_Init{,_thread} MPI_Finalize MPI_Cart_{create,sub} MPI_Graph_create
             MPI_Comm_{create,create_group,create_from_group,dup,dup_with_info,split,split_type}
             MPI_Comm_{accept,connect,spawn,spawn_multiple,join,free,disconnect}
             MPI_Intercomm_{create,create_from_groups,merge} MPI_Dist_graph_create{,_adjacent}",
            48 + 2 * comm,
        ),
        ("MPI_Comm_idup{,_with_info}", 66 + 2 * comm),
    ];
    let has_those = scorep_version(widths.0).is_some_and(|major| major >= 9);
    let mut sizes = HashMap::new();
    for (patterns, bytes) in
        table.into_iter().chain(communicators.into_iter().filter(|_| has_those))
    {
        for name in patterns.split_whitespace().flat_map(expand_braces) {
            *sizes.entry(name).or_default() += bytes;
        }
    }
    sizes
}

/// The major version of the Score-P that has written a report.
fn scorep_version(definitions: &Definitions) -> Option<u32> {
    let version = definitions.attribute(Entity::Report, "Creator")?.strip_prefix("Score-P ")?;
    version.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

/// The words that a shell makes of `a{b,c}`.
fn expand_braces(pattern: &str) -> Vec<String> {
    pattern.split(['{', '}']).fold(vec![String::new()], |starts, choices| {
        let longer = |start| choices.split(',').map(move |choice| format!("{start}{choice}"));
        starts.iter().flat_map(longer).collect()
    })
}

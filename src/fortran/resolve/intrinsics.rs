//! The names of gfortran's intrinsic procedures and modules. What they do is described in Lisp.

use std::sync::{Arc, LazyLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::derived::DerivedType;
use super::folding::HAS_KIND_10;
use super::scope::{Entity, Exports, Role};
use super::sizes::Size;
use super::values::Value;
use crate::fortran::symbol::{Class, Dimension, Symbol, Target, Trait, Type};
use crate::fortran::tree::{Expr, Name};

const FUNCTIONS: &str = "abs access achar acos acosd acosh adjustl adjustr aimag aint algama all allocated alog alog10
    amax0 amax1 amin0 amin1 amod and anint any asin asind asinh associated atan atan2 atan2d atand atanh besj0 besj1
    besjn bessel_j0 bessel_j1 bessel_jn bessel_y0 bessel_y1 bessel_yn besy0 besy1 besyn bge bgt bit_size ble blt btest
    cabs ccos cdabs cdcos cdexp cdlog cdsin cdsqrt ceiling cexp char chdir chmod clog cmplx command_argument_count
    complex conjg cos cosd cosh cotan cotand count cshift csin csqrt ctime dabs dacos dacosh dasin dasinh datan datan2
    datanh dbesj0 dbesj1 dbesjn dbesy0 dbesy1 dbesyn dble dcmplx dconjg dcos dcosd dcosh ddim derf derfc dexp dfloat dgamma
    digits dim dimag dint dlgama dlog dlog10 dmax1 dmin1 dmod dnint dot_product dprod dreal dshiftl dshiftr dsign dsin
    dsind dsinh dsqrt dtan dtand dtanh dtime eoshift epsilon erf erfc erfc_scaled etime exp exponent extends_type_of
    fdate fget fgetc findloc float floor fnum fput fputc fraction fstat ftell gamma getcwd getgid getpid getuid hostnm
    huge hypot iabs iachar iall iand iany iargc ibclr ibits ibset ichar idim idint idnint ieor ierrno ifix imag
    image_index imagpart index int int2 int8 ior iparity irand is_contiguous is_iostat_end is_iostat_eor isatty ishft
    ishftc isign isnan kill kind lbound lcobound leadz len len_trim lgamma lge lgt link lle llt lnblnk loc log log10
    log_gamma logical long lshift lstat malloc maskl maskr matmul max max0 max1 maxexponent maxloc maxval mclock mclock8
    merge merge_bits min min0 min1 minexponent minloc minval mod modulo nearest new_line nint norm2 not null num_images
    or pack parity popcnt poppar precision present product radix ran rand range rank real realpart rename repeat
    reshape rrspacing rshift same_type_as scale scan secnds second selected_char_kind selected_int_kind
    selected_real_kind set_exponent shape shifta shiftl shiftr short sign signal sin sind sinh size sizeof sngl spacing
    spread sqrt stat storage_size sum symlnk system tan tand tanh this_image time time8 tiny trailz transfer transpose
    trim ttynam ubound ucobound umask unlink unpack verify xor zabs zcos zexp zlog zsin zsqrt ccotan dacosd dasind
    datan2d datand dcotan dcotand failed_images get_team image_status stopped_images team_number zcotan";

/// Functions that older compilers lack, so that a program may have an external one of the name.
const RECENT_FUNCTIONS: &str = "acospi asinpi atan2pi atanpi coshape cospi out_of_range reduce selected_logical_kind
    selected_unsigned_kind sinpi tanpi uint umaskl umaskr";

const SUBROUTINES: &str = "abort alarm atomic_add atomic_and atomic_cas atomic_define atomic_or atomic_ref atomic_xor
    backtrace chdir chmod co_broadcast co_max co_min co_reduce co_sum cpu_time ctime date_and_time dtime etime
    event_query execute_command_line exit fdate fget fgetc flush fput fputc free fseek fstat ftell gerror get_command
    get_command_argument get_environment_variable getarg getcwd getenv getlog gmtime hostnm idate itime kill link lstat
    ltime move_alloc mvbits perror random_init random_number random_seed rename second signal sleep srand stat symlnk
    system system_clock ttynam umask unlink atomic_fetch_add atomic_fetch_and atomic_fetch_or atomic_fetch_xor";

/// `name=value` is an integer constant, `name=` another constant, `name()` an intrinsic function,
/// `name!` an intrinsic subroutine, `name{}` a type, and a bare name an external procedure.
const ISO_FORTRAN_ENV: &str = "int8=1 int16=2 int32=4 int64=8 real32=4 real64=8 real128=16 input_unit=5 output_unit=6
    error_unit=0 iostat_end=-1 iostat_eor=-2 character_storage_size=8 file_storage_size=8 numeric_storage_size=32
    atomic_int_kind=4 atomic_logical_kind=4 integer_kinds= real_kinds= logical_kinds= character_kinds= stat_locked=
    stat_locked_other_image= stat_unlocked= stat_stopped_image= stat_failed_image= iostat_inquire_internal_unit=
    logical8=1 logical16=2 logical32=4 logical64=8 real16= uint8=1 uint16=2 uint32=4 uint64=8 current_team=
    initial_team= parent_team= stat_unlocked_failed_image= compiler_version() compiler_options() lock_type{} event_type{} team_type{}";

const ISO_C_BINDING: &str = "c_int=4 c_short=2 c_long=8 c_long_long=8 c_signed_char=1 c_size_t=8 c_int8_t=1 c_int16_t=2
    c_int32_t=4 c_int64_t=8 c_int128_t=16 c_int_least8_t=1 c_int_least16_t=2 c_int_least32_t=4 c_int_least64_t=8
    c_int_least128_t=16 c_int_fast128_t= c_int_fast8_t=1 c_int_fast16_t= c_int_fast32_t= c_int_fast64_t=8 c_intmax_t=8 c_intptr_t=8 c_ptrdiff_t=8 c_float=4
    c_double=8 c_long_double= c_float128=16 c_float_complex=4 c_double_complex=8 c_long_double_complex=
    c_float128_complex=16 c_bool=1 c_char=1 c_null_char= c_alert= c_backspace= c_form_feed= c_new_line=
    c_carriage_return= c_horizontal_tab= c_vertical_tab= c_null_ptr= c_null_funptr= c_associated() c_f_pointer!
    f_c_string() c_f_procpointer! c_funloc() c_loc() c_sizeof() c_ptr{} c_funptr{}";

const IEEE: &str =
    "ieee_overflow= ieee_divide_by_zero= ieee_invalid= ieee_underflow= ieee_inexact= ieee_usual= ieee_all=
    ieee_signaling_nan= ieee_quiet_nan= ieee_negative_inf= ieee_negative_normal= ieee_negative_denormal=
    ieee_negative_subnormal= ieee_negative_zero= ieee_positive_zero= ieee_positive_denormal= ieee_positive_subnormal=
    ieee_positive_normal= ieee_positive_inf= ieee_other_value= ieee_nearest= ieee_to_zero= ieee_up= ieee_down=
    ieee_other= ieee_get_flag! ieee_set_flag! ieee_get_halting_mode! ieee_set_halting_mode! ieee_get_status!
    ieee_set_status! ieee_support_flag() ieee_support_halting() ieee_class() ieee_copy_sign() ieee_is_finite()
    ieee_is_nan() ieee_is_negative() ieee_is_normal() ieee_logb() ieee_next_after() ieee_rem() ieee_rint() ieee_scalb()
    ieee_unordered() ieee_value() ieee_selected_real_kind() ieee_get_rounding_mode! ieee_set_rounding_mode!
    ieee_get_underflow_mode! ieee_set_underflow_mode! ieee_support_datatype() ieee_support_denormal()
    ieee_support_divide() ieee_support_inf() ieee_support_io() ieee_support_nan() ieee_support_rounding()
    ieee_support_sqrt() ieee_support_standard() ieee_support_underflow_control() ieee_flag_type{} ieee_status_type{}
    ieee_class_type{} ieee_round_type{} ieee_features_type{} ieee_modes_type{} ieee_away= ieee_get_modes! ieee_set_modes!
    ieee_fma() ieee_signbit() ieee_max_num() ieee_max_num_mag() ieee_min_num() ieee_min_num_mag() ieee_quiet_eq()
    ieee_quiet_ne() ieee_quiet_lt() ieee_quiet_le() ieee_quiet_gt() ieee_quiet_ge() ieee_signaling_eq()
    ieee_signaling_ne() ieee_signaling_lt() ieee_signaling_le() ieee_signaling_gt() ieee_signaling_ge()
    ieee_support_subnormal() ieee_next_up() ieee_next_down() ieee_int() ieee_real() ieee_datatype= ieee_denormal=
    ieee_subnormal= ieee_divide= ieee_halting= ieee_inexact_flag= ieee_inf= ieee_invalid_flag= ieee_nan= ieee_rounding=
    ieee_sqrt= ieee_underflow_flag=";

const OMP_LIB: &str = "openmp_version= omp_lock_kind= omp_nest_lock_kind= omp_sched_kind=4 omp_sched_static=1
    omp_sched_dynamic=2 omp_sched_guided=3 omp_sched_auto=4 omp_get_thread_num omp_get_num_threads omp_get_max_threads
    omp_get_num_procs omp_get_wtime omp_get_wtick omp_in_parallel omp_set_num_threads omp_set_dynamic omp_get_dynamic
    omp_set_nested omp_get_nested omp_get_level omp_get_active_level omp_get_ancestor_thread_num omp_get_team_size
    omp_get_thread_limit omp_set_max_active_levels omp_get_max_active_levels omp_set_schedule omp_get_schedule
    omp_in_final omp_get_cancellation omp_get_proc_bind omp_get_num_places omp_get_place_num omp_get_num_devices
    omp_get_num_teams omp_get_team_num omp_is_initial_device omp_init_lock omp_destroy_lock omp_set_lock omp_unset_lock
    omp_test_lock omp_init_nest_lock omp_destroy_nest_lock omp_set_nest_lock omp_unset_nest_lock omp_test_nest_lock
    omp_proc_bind_kind=4 omp_proc_bind_false=0 omp_proc_bind_true=1 omp_proc_bind_master=2 omp_proc_bind_primary=2
    omp_proc_bind_close=3 omp_proc_bind_spread=4";

type Names = LazyLock<Arc<FxHashSet<Name>>>;

pub static FUNCTION_NAMES: Names = LazyLock::new(|| {
    Arc::new([FUNCTIONS, RECENT_FUNCTIONS].into_iter().flat_map(str::split_whitespace).map(Name::from).collect())
});
static SUBROUTINE_NAMES: Names = LazyLock::new(|| Arc::new(SUBROUTINES.split_whitespace().map(Name::from).collect()));

pub fn is_function(name: &str) -> bool {
    FUNCTION_NAMES.contains(name)
}

pub fn is_subroutine(name: &str) -> bool {
    SUBROUTINE_NAMES.contains(name)
}

pub fn is_recent(name: &str) -> bool {
    RECENT_FUNCTIONS.split_whitespace().any(|recent| recent == name)
}

/// Whether the statement `text` may call a recent intrinsic.
pub fn may_call_recent(text: &str) -> bool {
    static CALLS: LazyLock<regex::Regex> = LazyLock::new(|| {
        let names: Vec<&str> = RECENT_FUNCTIONS.split_whitespace().collect();
        regex::Regex::new(&format!(r"(?:{})\(", names.join("|"))).expect("the names are plain words")
    });
    CALLS.is_match(text)
}

/// All functions, and all subroutines.
pub fn names() -> [Vec<&'static str>; 2] {
    let words = |lists: &'static [&'static str]| lists.iter().flat_map(|list| list.split_whitespace());
    let of_modules =
        |mark| words(&[ISO_FORTRAN_ENV, ISO_C_BINDING, IEEE]).filter_map(move |word| word.strip_suffix(mark));
    [
        words(&[FUNCTIONS, RECENT_FUNCTIONS, "%loc %val"]).chain(of_modules("()")).collect(),
        words(&[SUBROUTINES]).chain(of_modules("!")).collect(),
    ]
}

/// The types of the intrinsic modules whose insides matter.
pub fn derived_type(global: &str) -> Option<&'static DerivedType> {
    static TYPES: LazyLock<FxHashMap<&str, DerivedType>> = LazyLock::new(|| {
        let names = [
            "iso_c_binding::c_ptr",
            "iso_c_binding::c_funptr",
            "iso_fortran_env::lock_type",
            "iso_fortran_env::event_type",
            "iso_fortran_env::team_type",
        ];
        let address =
            DerivedType { traits: vec![Trait::Pointers], size: Some(Size::of_addresses(1)), ..DerivedType::default() };
        names.into_iter().map(|name| (name, address.clone())).collect()
    });
    TYPES.get(global)
}

pub fn module(name: &str) -> Option<Exports> {
    let contents = match name {
        "iso_fortran_env" => ISO_FORTRAN_ENV,
        "iso_c_binding" => ISO_C_BINDING,
        "ieee_arithmetic" | "ieee_exceptions" | "ieee_features" => IEEE,
        "omp_lib" | "omp_lib_kinds" => OMP_LIB,
        _ => return None,
    };
    let mut exports = Exports::default();
    for word in contents.split_whitespace() {
        if let Some(type_name) = word.strip_suffix("{}") {
            exports.types.insert(type_name.to_owned(), format!("{name}::{type_name}"));
        } else {
            let entity = module_entity(word);
            exports.entities.insert(entity.symbol.name.clone(), Arc::new(entity));
        }
    }
    Some(exports.with_names())
}

fn module_entity(word: &str) -> Entity {
    if let Some((name, value)) = word.split_once('=') {
        module_constant(name, value)
    } else if let Some(name) = word.strip_suffix("()").or(word.strip_suffix('!')) {
        Entity { role: Role::Intrinsic, ..Entity::new(name, Class::Procedure) }
    } else {
        let targets = vec![Target::implicit(word.to_owned())];
        Entity::of(Symbol { targets, data_type: openmp_result_type(word), ..Symbol::new(word, Class::Procedure) })
    }
}

fn module_constant(name: &str, value: &str) -> Entity {
    let symbol = Symbol::new(name, Class::Constant);
    let integers = |symbol| Symbol { data_type: Some(Type::Integer(Some(4))), ..symbol };
    let kinds: &[i64] = match name {
        "integer_kinds" | "logical_kinds" => &[1, 2, 4, 8, 16],
        "real_kinds" if HAS_KIND_10 => &[4, 8, 10, 16],
        "real_kinds" => &[4, 8, 16],
        "character_kinds" => &[1, 4],
        _ => {
            let extended = (name.starts_with("c_long_double") && HAS_KIND_10).then_some(10);
            let Some(value) = value.parse().ok().or(extended) else { return Entity::of(symbol) };
            return Entity::of(Symbol { value: Some(Expr::Integer(value)), ..integers(symbol) });
        }
    };
    let shape = vec![Dimension { lower: Some(Expr::Integer(1)), upper: Some(Expr::Integer(kinds.len() as i64)) }];
    let constant = Some(Value::Array(kinds.iter().map(|kind| Value::Integer(*kind, 4)).collect()));
    Entity { constant, ..Entity::of(Symbol { shape, ..integers(symbol) }) }
}

fn openmp_result_type(name: &str) -> Option<Type> {
    match name.strip_prefix("omp_")? {
        "get_wtime" | "get_wtick" => Some(Type::Real(Some(8))),
        "in_parallel" | "in_final" | "is_initial_device" | "test_lock" | "get_dynamic" | "get_nested"
        | "get_cancellation" => Some(Type::Logical(Some(4))),
        "get_schedule" => None,
        other => (other.starts_with("get_") || other == "test_nest_lock").then_some(Type::Integer(Some(4))),
    }
}

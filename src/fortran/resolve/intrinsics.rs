//! The names of gfortran's intrinsic procedures and modules. What they do is described in Lisp.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashSet;

use super::scope::{Entity, Exports, Role};
use crate::fortran::symbol::{Class, Symbol, Target, Type};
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
    trim ttynam ubound ucobound umask unlink unpack verify xor zabs zcos zexp zlog zsin zsqrt";

const SUBROUTINES: &str = "abort alarm atomic_add atomic_and atomic_cas atomic_define atomic_or atomic_ref atomic_xor
    backtrace chdir chmod co_broadcast co_max co_min co_reduce co_sum cpu_time ctime date_and_time dtime etime
    event_query execute_command_line exit fdate fget fgetc flush fput fputc free fseek fstat ftell gerror get_command
    get_command_argument get_environment_variable getarg getcwd getenv getlog gmtime hostnm idate itime kill link lstat
    ltime move_alloc mvbits perror random_init random_number random_seed rename second signal sleep srand stat symlnk
    system system_clock ttynam umask unlink";

/// `name=value` is an integer constant, `name=` another constant, `name()` an intrinsic procedure,
/// `name{}` a type, and a bare name an external procedure.
const ISO_FORTRAN_ENV: &str = "int8=1 int16=2 int32=4 int64=8 real32=4 real64=8 real128=16 input_unit=5 output_unit=6
    error_unit=0 iostat_end=-1 iostat_eor=-2 character_storage_size=8 file_storage_size=8 numeric_storage_size=32
    atomic_int_kind=4 atomic_logical_kind=4 integer_kinds= real_kinds= logical_kinds= character_kinds= stat_locked=
    stat_locked_other_image= stat_unlocked= stat_stopped_image= stat_failed_image= iostat_inquire_internal_unit=
    compiler_version() compiler_options() lock_type{} event_type{} team_type{}";

const ISO_C_BINDING: &str = "c_int=4 c_short=2 c_long=8 c_long_long=8 c_signed_char=1 c_size_t=8 c_int8_t=1 c_int16_t=2
    c_int32_t=4 c_int64_t=8 c_int128_t=16 c_int_least8_t=1 c_int_least16_t=2 c_int_least32_t=4 c_int_least64_t=8
    c_int_fast8_t= c_int_fast16_t= c_int_fast32_t= c_int_fast64_t= c_intmax_t=8 c_intptr_t=8 c_ptrdiff_t=8 c_float=4
    c_double=8 c_long_double= c_float128=16 c_float_complex=4 c_double_complex=8 c_long_double_complex=
    c_float128_complex=16 c_bool=1 c_char=1 c_null_char= c_alert= c_backspace= c_form_feed= c_new_line=
    c_carriage_return= c_horizontal_tab= c_vertical_tab= c_null_ptr= c_null_funptr= c_associated() c_f_pointer()
    c_f_procpointer() c_funloc() c_loc() c_sizeof() c_ptr{} c_funptr{}";

const IEEE: &str =
    "ieee_overflow= ieee_divide_by_zero= ieee_invalid= ieee_underflow= ieee_inexact= ieee_usual= ieee_all=
    ieee_signaling_nan= ieee_quiet_nan= ieee_negative_inf= ieee_negative_normal= ieee_negative_denormal=
    ieee_negative_subnormal= ieee_negative_zero= ieee_positive_zero= ieee_positive_denormal= ieee_positive_subnormal=
    ieee_positive_normal= ieee_positive_inf= ieee_other_value= ieee_nearest= ieee_to_zero= ieee_up= ieee_down=
    ieee_other= ieee_get_flag() ieee_set_flag() ieee_get_halting_mode() ieee_set_halting_mode() ieee_get_status()
    ieee_set_status() ieee_support_flag() ieee_support_halting() ieee_class() ieee_copy_sign() ieee_is_finite()
    ieee_is_nan() ieee_is_negative() ieee_is_normal() ieee_logb() ieee_next_after() ieee_rem() ieee_rint() ieee_scalb()
    ieee_unordered() ieee_value() ieee_selected_real_kind() ieee_get_rounding_mode() ieee_set_rounding_mode()
    ieee_get_underflow_mode() ieee_set_underflow_mode() ieee_support_datatype() ieee_support_denormal()
    ieee_support_divide() ieee_support_inf() ieee_support_io() ieee_support_nan() ieee_support_rounding()
    ieee_support_sqrt() ieee_support_standard() ieee_support_underflow_control() ieee_flag_type{} ieee_status_type{}
    ieee_class_type{} ieee_round_type{} ieee_features_type{}";

const OMP_LIB: &str = "openmp_version= omp_lock_kind= omp_nest_lock_kind= omp_sched_kind=4 omp_sched_static=1
    omp_sched_dynamic=2 omp_sched_guided=3 omp_sched_auto=4 omp_get_thread_num omp_get_num_threads omp_get_max_threads
    omp_get_num_procs omp_get_wtime omp_get_wtick omp_in_parallel omp_set_num_threads";

type Names = LazyLock<Arc<FxHashSet<Name>>>;

pub static FUNCTION_NAMES: Names = LazyLock::new(|| Arc::new(FUNCTIONS.split_whitespace().map(Name::from).collect()));
static SUBROUTINE_NAMES: Names = LazyLock::new(|| Arc::new(SUBROUTINES.split_whitespace().map(Name::from).collect()));

pub fn is_function(name: &str) -> bool {
    FUNCTION_NAMES.contains(name)
}

pub fn is_subroutine(name: &str) -> bool {
    SUBROUTINE_NAMES.contains(name)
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
        let value = value.parse().ok().map(Expr::Integer);
        let data_type = value.as_ref().map(|_| Type::Integer(Some(4)));
        Entity::of(Symbol { data_type, value, ..Symbol::new(name, Class::Constant) })
    } else if let Some(name) = word.strip_suffix("()") {
        Entity { role: Role::Intrinsic, ..Entity::new(name, Class::Procedure) }
    } else {
        Entity::of(Symbol { targets: vec![Target::implicit(word.to_owned())], ..Symbol::new(word, Class::Procedure) })
    }
}

;;; What is known of the intrinsic procedures, and of others that the user describes.
;;; An intrinsic that is not listed here is taken to have hidden state.

(define +elemental-intrinsics+
  '((same sqrt exp log log10 sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh
          erf erfc erfc_scaled gamma log_gamma hypot bessel_j0 bessel_j1 bessel_y0 bessel_y1
          sind cosd tand asind acosd atand atan2d cotan sign conjg fraction spacing rrspacing
          nearest scale set_exponent merge adjustl adjustr not iand ior ieor ishft ishftc ibset
          ibclr ibits shiftl shiftr shifta lshift rshift dshiftl dshiftr merge_bits and or xor
          dsqrt dexp dlog dlog10 dsin dcos dtan dasin dacos datan datan2 dsinh dcosh dtanh derf
          derfc dgamma dsign dabs dmod ddim dint dnint dconjg csqrt cexp clog csin ccos zsqrt
          zexp zlog zsin zcos cdsqrt cdexp cdlog alog alog10 amod iabs isign idim cdsin cdcos cotand dcotan
          dcotand ccotan zcotan dsind dcosd dtand dasind dacosd datand datan2d dasinh dacosh datanh lgamma
          algama dlgama besj0 besj1 besy0 besy1 dbesj0 dbesj1 dbesy0 dbesy1 sinpi cospi tanpi asinpi acospi
          atanpi atan2pi ieee_copy_sign ieee_logb ieee_next_after ieee_next_up ieee_next_down ieee_rint
          ieee_scalb ieee_value ieee_fma ieee_max_num ieee_min_num ieee_max_num_mag ieee_min_num_mag)
    (widest max min mod modulo dim max0 min0 amax1 amin1 dmax1 dmin1 ieee_rem)
    (magnitude abs aimag imag imagpart realpart)
    (conversion real aint anint)
    ((integer 4) int nint ifix idint idnint floor ceiling max1 min1 ichar iachar index scan verify
                 len_trim lnblnk long exponent popcnt poppar leadz trailz maskl maskr)
    ((integer 2) int2 short)
    ((integer 8) int8)
    ((real 4) float sngl amax0 amin0 cabs)
    ((real 8) dble dfloat dprod dreal dimag zabs cdabs)
    ((complex 4) cmplx)
    ((complex 8) dcmplx)
    ((logical 4) btest lge lgt lle llt bge bgt ble blt isnan logical ieee_is_nan ieee_is_finite
                 ieee_is_negative ieee_is_normal ieee_unordered ieee_signbit is_iostat_end is_iostat_eor
                 out_of_range ieee_quiet_eq ieee_quiet_ne ieee_quiet_lt ieee_quiet_le ieee_quiet_gt ieee_quiet_ge
                 ieee_signaling_eq ieee_signaling_ne ieee_signaling_lt ieee_signaling_le ieee_signaling_gt
                 ieee_signaling_ge)
    ((character 1) char achar)
    (nil besjn besyn dbesjn dbesyn ieee_class ieee_int ieee_real uint umaskl umaskr))
  "The elemental intrinsic functions, by the rule for their result's type.")

(define +transformational-intrinsics+
  '((same sum product maxval minval norm2 iall iany iparity transpose reshape spread pack unpack
          cshift eoshift trim repeat)
    (widest dot_product matmul)
    ((integer 4) count maxloc minloc findloc selected_int_kind selected_real_kind selected_char_kind
                 selected_logical_kind ieee_selected_real_kind command_argument_count iargc num_images)
    (mask any all parity)
    ((logical 4) c_associated ieee_support_datatype ieee_support_denormal ieee_support_subnormal
                 ieee_support_divide ieee_support_inf ieee_support_io ieee_support_nan ieee_support_rounding
                 ieee_support_sqrt ieee_support_standard ieee_support_underflow_control ieee_support_flag
                 ieee_support_halting)
    (nil transfer complex bessel_jn bessel_yn null compiler_version compiler_options this_image image_index
         selected_unsigned_kind f_c_string))
  "The other intrinsic functions that depend on nothing but their arguments' values.")

(define +inquiry-intrinsics+
  '((same huge tiny epsilon bit_size new_line)
    ((integer 4) size lbound ubound shape len kind digits precision range radix maxexponent
                 minexponent rank storage_size)
    ((logical 4) present allocated associated is_contiguous same_type_as extends_type_of)
    (nil sizeof c_sizeof lcobound ucobound coshape))
  "The intrinsic functions that do not read the value of their first argument.")

(define +address-intrinsics+ '(loc %loc c_loc c_funloc c_f_pointer c_f_procpointer)
  "The intrinsics that give a variable's address, or aim a pointer at one.")

(define +calling-intrinsics+ '(reduce co_reduce signal alarm) "The intrinsics that run a procedure of the user's.")

(define +intrinsic-table+
  (list->table
   (append-map (lambda (`(,family ,rules))
                 (append-map (lambda (`(,rule . ,names))
                               (map (lambda (name) `(,name (,family ,rule))) names))
                             rules))
               `((elemental ,+elemental-intrinsics+)
                 (transformational ,+transformational-intrinsics+)
                 (inquiry ,+inquiry-intrinsics+))))
  "A table from each pure intrinsic function to its family and type rule.")

(defun intrinsic-family (name)
  "`elemental`, `transformational` or `inquiry`; nil when the intrinsic NAME may have side effects."
  (first (table-ref +intrinsic-table+ name)))

(defun module-intrinsic? (name)
  "Whether the intrinsic function NAME may be known only where a USE or an INTRINSIC statement brings it in."
  (or (not (intrinsic-family name))
      (any (lambda (prefix) (string-prefix? prefix (str name))) '("ieee_" "c_" "f_c_" "compiler_"))))

(defun intrinsic-type (unit name arguments)
  "The type of the intrinsic NAME on ARGUMENTS, or nil. A kind that is not plain to see is nil."
  (let ((type (usual-intrinsic-type unit name arguments)))
    (if (and (unit-has? unit 'promoted-kinds) (floating-type? type)
             (not (member (second (table-ref +intrinsic-table+ name)) '(same widest magnitude))))
        (list (type-class type) nil)
        type)))

(defun usual-intrinsic-type (unit name arguments)
  "The `intrinsic-type` where no flag of the compiler has changed the default kinds."
  (let ((types (map (partial expression-type unit) arguments))
        (rule (second (table-ref +intrinsic-table+ name))))
    (match (list rule (first types))
      (_ :when (member name '(size lbound ubound))
         `(integer ,(constant-value unit (or (third (inquiry-arguments arguments)) 4))))
      (_ :when (and (eq? name 'int) (integer? (second arguments))) `(integer ,(second arguments)))
      (_ :when (and (eq? name 'cmplx) (rest arguments) (not (matches? (first arguments) `(keyword . ,_))))
         (match (rest arguments)
           ((or `((keyword kind ,kind)) `(,_ (keyword kind ,kind))) `(complex ,(constant-value unit kind)))
           (`(,_ ,(? (lambda (kind) (not (matches? kind `(keyword . ,_)))) kind))
            `(complex ,(constant-value unit kind)))
           (_ '(complex nil))))
      (`(mask ,type) (logical-like (and (not (matches? (first arguments) `(keyword dim ,_))) type)))
      (_ :when (and (symbol? rule) (matches? (first arguments) `(keyword . ,_))) nil)
      (`(same ,type) type)
      (`(widest ,type) (fold wider-type type (rest types)))
      (`(magnitude (complex ,kind)) `(real ,kind))
      (`(magnitude ,type) type)
      (`(conversion ,_) :when (rest arguments) `(real ,(constant-value unit (second arguments))))
      (`(conversion (complex ,kind)) `(real ,kind))
      (`(conversion nil) '(real nil))
      (`(conversion ,type) (if (eq? name 'real) '(real 4) type))
      (`((,class ,_) ,_) :when (and (rest arguments) (not (member name '(dcmplx dprod)))) `(,class nil))
      (_ rule))))

(defun scalar-intrinsic? (unit name arguments)
  "Whether the intrinsic NAME certainly gives a scalar for ARGUMENTS."
  (case name
    ((sum product maxval minval norm2 count any all) (null? (rest arguments)))
    ((dot_product trim repeat command_argument_count iargc) t)
    ((lbound ubound) (and (second (inquiry-arguments arguments)) t))
    ((lcobound ucobound) (integer? (second arguments)))
    ((shape coshape) nil)
    (else (case (intrinsic-family name)
            ((inquiry) t)
            ((elemental) (every (partial scalar-expression? unit) arguments))
            (else nil)))))

(defparameter *described-procedures* nil "(NAME DESCRIPTION) for what `describe-procedure` has been told.")

(defun describe-procedure (name &key writes state)
  "Tell telaio about the procedure NAME, whose source it will not see. It touches no variable of
the program but its arguments, and changes only those at the positions WRITES, counted from 1.
With STATE it keeps state of its own, as a timer does, so its calls stay in order.

(describe-procedure 'wall_clock :writes '(1) :state t) => wall_clock"
  (set! *described-procedures* (with-entry *described-procedures* name (list :writes writes :state state)))
  name)

(defun procedure-description (key)
  "What is known of the procedure KEY without its source, or nil."
  (or (lookup key *described-procedures*)
      (and (string-prefix? "omp_" (symbol->string key)) '(:writes all :state t))))

(define +reduction-intrinsics+
  '((max max) (max0 max) (amax1 max) (dmax1 max) (min min) (min0 min) (amin1 min) (dmin1 min)
    (iand iand) (ior ior) (ieor ieor))
  "Each intrinsic that reduces, with its name in OpenMP.")

(defun inquiry-arguments (arguments)
  "(ARRAY DIM KIND) for the ARGUMENTS of SIZE, LBOUND or UBOUND, with nil for one that is not given."
  (let ((given (bind-arguments '(array dim kind) arguments)))
    (map (lambda (name) (lookup name given)) '(array dim kind))))

(defun bounds-inquiry? (expression)
  "Whether EXPRESSION asks for the size or the bounds of a designator."
  (matches? expression `(intrinsic ,(or 'size 'lbound 'ubound) ,(? designator?) . ,_)))

(defun without-inquired (tree)
  "TREE with only the subscripts left of each designator whose size or bounds it asks for."
  (if (contains-node? '(intrinsic) tree)
      (rewrite (lambda (node)
                 (if (bounds-inquiry? node)
                     `(intrinsic ,(second node) ,@(append-map cdr (designator-parts (third node))) ,@(drop node 3))
                     node))
               tree)
      tree))

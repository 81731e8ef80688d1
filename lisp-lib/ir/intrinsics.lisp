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
          zexp zlog zsin zcos cdsqrt cdexp cdlog alog alog10 amod iabs isign idim)
    (widest max min mod modulo dim max0 min0 amax1 amin1 dmax1 dmin1)
    (magnitude abs aimag imag)
    (conversion real aint anint)
    ((integer 4) int nint ifix idint idnint floor ceiling max1 min1 ichar iachar index scan verify
                 len_trim exponent popcnt poppar leadz trailz)
    ((real 4) float sngl amax0 amin0 cabs)
    ((real 8) dble dfloat dprod dreal dimag zabs cdabs)
    ((complex 4) cmplx)
    ((complex 8) dcmplx)
    ((logical 4) btest lge lgt lle llt bge bgt ble blt isnan logical ieee_is_nan ieee_is_finite)
    ((character 1) char achar))
  "The elemental intrinsic functions, by the rule for their result's type.")

(define +transformational-intrinsics+
  '((same sum product maxval minval norm2 iall iany iparity transpose reshape spread pack unpack
          cshift eoshift trim repeat)
    (widest dot_product matmul)
    ((integer 4) count maxloc minloc findloc selected_int_kind selected_real_kind)
    ((logical 4) any all parity)
    (nil transfer complex bessel_jn bessel_yn))
  "The other intrinsic functions that depend on nothing but their arguments' values.")

(define +inquiry-intrinsics+
  '((same huge tiny epsilon bit_size new_line)
    ((integer 4) size lbound ubound shape len kind digits precision range radix maxexponent
                 minexponent rank storage_size)
    ((logical 4) present allocated is_contiguous))
  "The intrinsic functions that do not read the value of their first argument.")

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

(defun intrinsic-type (unit name arguments)
  "The type of the intrinsic NAME on ARGUMENTS, or nil. A kind that is not plain to see is nil."
  (let ((types (map (partial expression-type unit) arguments))
        (rule (second (table-ref +intrinsic-table+ name))))
    (match (list rule (first types))
      (_ :when (and (symbol? rule) (matches? (first arguments) `(keyword . ,_))) nil)
      (`(same ,type) type)
      (`(widest ,type) (fold wider-type type (rest types)))
      (`(magnitude (complex ,kind)) `(real ,kind))
      (`(magnitude ,type) type)
      (`(conversion ,_) :when (rest arguments) `(real ,(constant-value unit (second arguments))))
      (`(conversion (complex ,kind)) `(real ,kind))
      (`(conversion ,type) (if (eq? name 'real) '(real 4) type))
      (`((,class ,_) ,_) :when (and (rest arguments) (not (member name '(dcmplx dprod)))) `(,class nil))
      (_ rule))))

(defun scalar-intrinsic? (unit name arguments)
  "Whether the intrinsic NAME certainly gives a scalar for ARGUMENTS."
  (case name
    ((sum product maxval minval norm2 count any all) (null? (rest arguments)))
    ((dot_product trim repeat) t)
    ((lbound ubound shape) (and (integer? (second arguments)) (not (eq? name 'shape))))
    (else (case (intrinsic-family name)
            ((inquiry) t)
            ((elemental) (every (partial scalar-expression? unit) arguments))
            (else nil)))))

(defanalysis intrinsic-available? (unit name)
  "Whether new code in UNIT can call the intrinsic NAME: nothing of the user's has that name."
  (not (or (find-symbol unit name) (name-declared? unit name))))

(define *described-procedures* (make-table) "What `describe-procedure` has been told.")

(defun describe-procedure (name &key writes state)
  "Tell telaio about the procedure NAME, whose source it will not see. It touches no variable of
the program but its arguments, and changes only those at the positions WRITES, counted from 1.
With STATE it keeps state of its own, as a timer does, so its calls stay in order.

(describe-procedure 'wall_clock :writes '(1) :state t) => wall_clock"
  (table-set! *described-procedures* name (list :writes writes :state state))
  name)

(defun procedure-description (key)
  "What is known of the procedure KEY without its source, or nil."
  (or (table-ref *described-procedures* key)
      (and (string-prefix? "omp_" (symbol->string key)) '(:writes all :state t))))

;;; Rewriting one unit so that its reals of one kind have another.

(defun with-kind (action from to named? unit)
  "UNIT with the kind TO for FROM, as ACTION. Only if NAMED? is a kind replaced that an expression gives."
  (let* ((changes? (lambda (kind) (if (integer? kind) (= kind from) (and named? (eq? (kind-value unit kind) from)))))
         (literal (partial literal-with-kind from to changes?))
         (expression (lambda (node) (intrinsic-with-kind action unit from to changes? (literal node))))
         (declaration (match-lambda
                       ((and type `(type ,(? symbol?) . ,_)) (type-with-kind to changes? type))
                       ((and call `(element selected_real_kind . ,_)) :when (eq? (kind-value unit call) from)
                        `(element kind ,(kind-literal "1.0" "" to)))
                       (`(declare (type ,(and word (or 'real 'complex)) . ,selector) ,attributes . ,entities)
                        `(declare (type ,word ,@selector) ,attributes
                                  ,@(substitute `(((star ,(size-of word from)) (star ,(size-of word to)))) entities)))
                       (`(element ,name . ,arguments) :when (and (intrinsic-family name) (not (find-symbol unit name)))
                        (match (expression `(intrinsic ,name ,@arguments))
                          (`(intrinsic . ,fields) (cons 'element fields))
                          (other other)))
                       (node (literal node))))
         (edited (rewrite-declarations declaration (rewrite-unit expression unit))))
    (check-editable action unit edited)
    (if (and (= from 4) (not named?)) (with-implicit-kind to edited) edited)))

(defun kind-value (unit expression)
  "The number that the kind EXPRESSION stands for in UNIT, or nil."
  (try (let ((`(,_ ,symbols)
              (read-statements unit (format "block; real(~a) :: probe; end block" (fortran-text expression)))))
         (second (symbol-ref (find (lambda (entry) (eq? (display-name (second entry)) 'probe)) symbols) :type)))
       (catch _ nil)))

(defun size-of (word kind)
  "The number after the * in the old spelling of the type WORD with KIND."
  (if (eq? word 'complex) (* 2 kind) kind))

(defun type-with-kind (to changes? type)
  "The node TYPE with the kind TO, if it is real or complex and its kind CHANGES?."
  (match type
    (`(type ,(and word (or 'real 'complex))) :when (changes? 4) `(type ,word ,to))
    ('(type double-precision) :when (changes? 8) (if (= to 4) '(type real) `(type real ,to)))
    ('(type double-complex) :when (changes? 8) (if (= to 4) '(type complex) `(type complex ,to)))
    (`(type ,(and word (or 'real 'complex)) (star ,size))
     :when (and (integer? size) (changes? (quotient size (size-of word 1))))
     `(type ,word (star ,(size-of word to))))
    (`(type ,(and word (or 'real 'complex)) (keyword kind ,(? changes?))) `(type ,word (keyword kind ,to)))
    (`(type ,(and word (or 'real 'complex)) ,kind)
     :when (and (not (matches? kind `(,(or 'star 'keyword) . ,_))) (changes? kind))
     `(type ,word ,to))
    (_ type)))

(defun kind-literal (digits exponent kind)
  "The literal of KIND with the texts DIGITS and EXPONENT, which may be empty."
  (let ((scaled (if (equal? exponent "") digits (str digits "e" exponent))))
    `(literal (real ,kind)
              ,(case kind
                 ((4) (if (string-contains? scaled ".") scaled (str digits "e" (if (equal? exponent "") 0 exponent))))
                 ((8) (str digits "d" (if (equal? exponent "") 0 exponent)))
                 (else (str scaled "_" kind)))
              nil)))

(defun literal-with-kind (from to changes? node)
  "NODE with the kind TO, if it is a real literal or a type in text whose kind CHANGES?. FROM is the kind that does."
  (let ((type (lambda (text) (let ((old (try (type-tree text) (catch _ nil))))
                               (if (and old (not (equal? old (type-with-kind to changes? old))))
                                   (part-text (type-with-kind to changes? old))
                                   text)))))
    (match node
      (`(literal (real ,_) ,text ,_)
       (let* ((`(,number . ,suffix) (split text "_"))
              (letter (find (partial string-contains? number) '("e" "d" "q")))
              (`(,digits . ,exponent) (if letter (split number letter) (list number)))
              (named (join suffix "_")))
         (if (changes? (if suffix
                           (or (string->number named) `(var ,(string->symbol named)))
                           (lookup letter '(("d" 8) ("q" 16)) 4)))
             (kind-literal digits (or (first exponent) "") to)
             node)))
      (`(array ,(? string? text) . ,items) `(array ,(type text) ,@items))
      (`(keyword type (text ,text)) `(keyword type (text ,(type text))))
      (`(text ,(? (partial string-prefix? "type is") guard))
       `(text ,(str "type is ("
                    (type (substring guard (1+ (string-length (first (split guard "(")))) (1- (string-length guard))))
                    ")")))
      (_ node))))

(define +specific-names+
  '((4 (alog log) (alog10 log10) (amax1 max) (amin1 min) (amod mod) (cabs abs) (csqrt sqrt) (cexp exp) (clog log)
       (csin sin) (ccos cos) (ifix int) (algama log_gamma))
    (8 (dmax1 max) (dmin1 min) (dint aint) (dnint anint) (idint int) (idnint nint) (dimag aimag) (dreal real)
       (zabs abs) (cdabs abs) (zsqrt sqrt) (cdsqrt sqrt) (zexp exp) (cdexp exp) (zlog log) (cdlog log) (zsin sin)
       (cdsin sin) (zcos cos) (cdcos cos) (dlgama log_gamma)))
  "For each kind, the intrinsics that take no other, with their generic names. Most of kind 8 are that with a D.")

(defun generic-for (kind name)
  "The generic name of the intrinsic NAME, if that takes only arguments of KIND."
  (or (lookup name (cdr (assoc kind +specific-names+)))
      (let ((bare (and (= kind 8) (string-prefix? "d" (str name)) (string->symbol (substring (str name) 1)))))
        (and bare (intrinsic-family name) (eq? (intrinsic-family bare) 'elemental) (not (member name '(dcmplx dfloat)))
             bare))))

(defun intrinsic-with-kind (action unit from to changes? node)
  "NODE, if it is an intrinsic of UNIT that takes or gives only the kind FROM, for TO. A given kind is replaced if it
CHANGES?."
  (let ((call (lambda (name . arguments)
                (when (and (not (eq? name (second node))) (find-symbol unit name))
                  (refuse! action unit nil "~a hides the intrinsic ~a" (unit-name unit) name))
                `(intrinsic ,name ,@arguments)))
        (given (if (= to 4) nil `((keyword kind ,to)))))
    (match node
      (`(intrinsic ,name . ,arguments) :when (generic-for from name) (apply call (generic-for from name) arguments))
      (`(intrinsic ,(or 'real 'aint 'anint 'cmplx) . ,arguments) :when (kind-argument node)
       (if (changes? (argument-value (kind-argument node))) `(,@(butlast node) (keyword kind ,to)) node))
      (`(intrinsic real ,value) :when (and (= from 4) (not (eq? (type-class (expression-type unit value)) 'complex)))
       (apply call 'real value given))
      (`(intrinsic cmplx . ,arguments) :when (= from 4) (append node given))
      (`(intrinsic ,(or 'float 'sngl) ,value) :when (= from 4) (apply call 'real value given))
      (`(intrinsic ,(and name (or 'amax0 'amin0)) . ,values) :when (= from 4)
       (apply call 'real (apply call (if (eq? name 'amax0) 'max 'min) values) given))
      (`(intrinsic ,(and name (or 'max1 'min1)) . ,values) :when (= from 4)
       (call 'int (apply call (if (eq? name 'max1) 'max 'min) values)))
      (`(intrinsic dprod ,a ,b)
       `(paren (* ,@(map (lambda (value) (call 'real value `(keyword kind ,(if (= from 8) to 8)))) (list a b)))))
      (`(intrinsic ,(or 'dble 'dfloat) ,value) :when (= from 8) (call 'real value `(keyword kind ,to)))
      (`(intrinsic sngl ,value) :when (= from 8) (call 'real value))
      (`(intrinsic dcmplx . ,arguments) :when (= from 8) (apply call 'cmplx `(,@arguments (keyword kind ,to))))
      (_ node))))

(defun kind-argument (`(intrinsic ,name . ,arguments))
  "The last of the ARGUMENTS of the conversion NAME, if it gives the kind."
  (and (eq? (first (last (bind-arguments (if (eq? name 'cmplx) '(x y kind) '(a kind)) arguments))) 'kind)
       (last arguments)))

(defun with-implicit-kind (kind unit)
  "UNIT, and its interface bodies, with an IMPLICIT statement that gives KIND to the names which were real by default."
  (let ((declarations (map-interface-bodies (partial body-with-implicit-kind kind) (unit-declarations unit)))
        (by-default? (lambda (letter)
                       (or (not (unit-ref unit :host))
                           (equal? (unit-implicit-type (host-unit unit) letter) '(type real))))))
    (unit-with unit :declarations
               (if (any (lambda (entry) (and (symbol-has? entry 'implicit) (of-kind? 4 (symbol-ref entry :type))))
                        (unit-symbols unit))
                   (with-implicit-rule kind by-default? declarations)
                   declarations))))

(defun body-with-implicit-kind (kind `(,opening . ,others))
  "An interface body with an IMPLICIT statement for KIND, unless it declares all that it names."
  (let* ((tree (declaration-tree opening))
         (named (mentioned-names (drop tree (if (eq? (second tree) 'function) 3 4)))))
    (if (subset? named (declared-names-of (butlast others)))
        (cons opening others)
        `(,opening ,@(with-implicit-rule kind (constantly t) (butlast others)) ,(last others)))))

(defun with-implicit-rule (kind by-default? statements)
  "The declarations STATEMENTS with reals of KIND for the letters that they leave to be real BY-DEFAULT?."
  (match (filter (lambda (letter) (and (not (implicit-type statements letter (constantly nil))) (by-default? letter)))
                 (string-characters "abcdefghopqrstuvwxyz"))
    (nil statements)
    (left (with-declaration statements
                            (new-declaration `(implicit (letters (type real ,kind) ,@(letter-spans left))))))))

(defun letter-spans (letters)
  "LETTERS, which are in order, as spans like \"a-h\"."
  (let ((place (lambda (letter) (string-length (first (split "abcdefghijklmnopqrstuvwxyz" letter))))))
    (map (lambda (`(,_ . ,run)) (if (rest run) (str (first run) "-" (last run)) (first run)))
         (group-by (lambda (letter) (- (place letter) (index-of letter letters))) letters))))

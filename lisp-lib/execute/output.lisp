;;; PRINT and WRITE. What goes to a unit is collected as values; only a WRITE to a variable applies its format.

(define *printed* nil "The values that each PRINT has given so far, latest first.")
(define *complaints* nil "The same for what is written to standard error.")

(define +output-view+
  (make-view :name '|standard output| :storage (make-storage :number 0)) "What printing counts as a store into.")

(defun run-output (specifiers items)
  "Run a PRINT or a WRITE with SPECIFIERS and ITEMS."
  (let* ((options (map rest specifiers))
         (unit (operand-of (lookup 'unit options 6)))
         (scalars (append-map (compose output-scalars evaluate) items)))
    (when (contains-node? '(namelist) specifiers) (uncovered "NAMELIST output"))
    (when-let (key (first (difference (map first options) '(unit fmt advance))))
      (uncovered "~a= in a WRITE" (string-upcase (str key))))
    (if (and (or (view? unit) (holder? unit)) (eq? (first (operand-type unit)) 'string))
        (write-internally! (target-of unit) (lookup 'fmt options) scalars)
        (let ((values (map plain-value scalars)))
          (dolist (watcher *access-watchers*) (watcher +output-view+ 0 t))
          (if (equal? (plain-value (loaded unit)) 0) (push! values *complaints*) (push! values *printed*))))))

(defun output-scalars (value)
  "The numbers, logical values and strings that output makes of VALUE."
  (match value
    ((? array-value?) (append-map output-scalars (array-value-elements value)))
    ((? record-value?) (append-map output-scalars (record-value-fields value)))
    (`(complex . ,parts) parts)
    (_ (list value))))

(defun write-internally! (view specifier scalars)
  "Store SCALARS in the string VIEW, by the format that the expression SPECIFIER gives."
  (when (or (view-axes view) (matches? specifier `(text ,_)))
    (uncovered "a WRITE to a variable other than to one string, by a format in a string"))
  (let ((text (formatted (edit-descriptors (string-trim (evaluate specifier))) scalars)))
    (when (> (string-length text) (second (view-type view))) (error "the text does not fit in ~a" (view-name view)))
    (store! view text)))

(defun edit-descriptors (text)
  "The descriptors in the item TEXT of a format, with repeats written out. Each is a string, or (LETTERS NUMBER...)."
  (let* ((digits (join (take-while string->number (string-characters text)) ""))
         (repeats (or (string->number digits) 1))
         (after (string-trim (substring text (string-length digits))))
         (letters (string-downcase (join (take-while (complement string->number) (string-characters after)) ""))))
    (cond ((equal? after "") nil)
          ((member (substring after 0 1) '("'" "\"")) (list (unquoted after)))
          ((equal? letters "x") (list (list 'x repeats)))
          ((string-prefix? "(" after)
           (let ((items (format-items (substring after 1 (1- (string-length after))))))
             (flatten-once (make-list repeats (append-map edit-descriptors items)))))
          (else (let ((numbers (without "" (split (substring after (string-length letters)) "."))))
                  (make-list repeats (cons (string->symbol letters) (map string->number numbers))))))))

(defun format-items (text)
  "TEXT in pieces between the commas that no parentheses or quotes enclose."
  (let ((depth 0) (mark nil) (pieces '("")))
    (dolist (character (string-characters text))
      (cond (mark (when (equal? character mark) (set! mark nil)))
            ((member character '("'" "\"")) (set! mark character))
            (else (inc! depth (lookup character '(("(" 1) (")" -1)) 0))))
      (set! pieces (if (and (equal? character ",") (zero? depth) (not mark))
                       (cons "" pieces)
                       (cons (str (first pieces) character) (rest pieces)))))
    (map string-trim (reverse pieces))))

(defun formatted (descriptors scalars)
  "The text that DESCRIPTORS make of SCALARS."
  (match descriptors
    (nil (if scalars (uncovered "a WRITE of several records to a variable") ""))
    (`(,(? string? text) . ,later) (str text (formatted later scalars)))
    (`((x ,blanks) . ,later) (let ((after (formatted later scalars)))
                               (if (equal? after "") "" (str (padding blanks) after))))
    (`(,descriptor . ,later)
     (if scalars (str (edited descriptor (first scalars)) (formatted later (rest scalars))) ""))))

(defun edited (descriptor value)
  "The text that one DESCRIPTOR makes of the scalar VALUE."
  (match (cons (first (scalar-type value)) descriptor)
    (`(string a) value)
    (`(string a ,(? integer? width)) (right-justified (substring value 0 (min width (string-length value))) width))
    (`(logical l ,(? integer? width)) (right-justified (if (true-value? value) "T" "F") width))
    (`(integer i ,(? integer? width) . ,(or 'nil `(,(? positive?))))
     (let* ((number (as-number value)) (digits (str (abs number))))
       (right-justified (str (if (negative? number) "-" "") (zero-filled digits (or (third descriptor) 1))) width)))
    (`(real f ,(? integer? width) ,(? integer? places))
     (let* ((text (str (real-digits (as-number value) places nil) (if (zero? places) "." "")))
            (short (match (split text ".")
                     (`(,(and whole (or "0" "-0")) ,fraction) :when (positive? places)
                      (str (if (equal? whole "0") "." "-.") fraction))
                     (_ text))))
       (right-justified (if (<= (string-length text) width) text short) width)))
    (`(real es ,(? integer? width) ,(? positive? places))
     (let* ((`(,digits ,power) (split (real-digits (as-number value) places t) "e"))
            (exponent (string->number power)))
       (right-justified (str digits (if (< (abs exponent) 100) "E" "") (if (negative? exponent) "-" "+")
                             (zero-filled (str (abs exponent)) 2))
                        width)))
    (_ (uncovered "the edit descriptor ~a for this value" (first descriptor)))))

(defun zero-filled (digits least)
  "DIGITS with zeros before them, so that they are at LEAST so many."
  (str (join (make-list (max 0 (- least (string-length digits))) "0") "") digits))

(defun right-justified (text width)
  "TEXT in a field of WIDTH, or stars if it does not fit. A WIDTH of 0 is as wide as TEXT."
  (let ((spare (- width (string-length text))))
    (cond ((zero? width) text) ((negative? spare) (join (make-list width "*") "")) (else (str (padding spare) text)))))

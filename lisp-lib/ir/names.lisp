;;; New names, labels and variables.

(define *new-symbols* nil "The symbols that the edit in progress has declared.")

(define *new-names* (make-table) "The same, by name.")

(define *index-type* +default-integer+ "The type of a new variable that is given none: that of the indices around it.")

(defun add-symbol! (entry)
  "Add the symbol ENTRY within `edit-unit`."
  (push! entry *new-symbols*)
  (table-set! *new-names* (second entry) entry))

(defun avoid-names! (names)
  "Give no new variable one of the set NAMES, within `edit-unit`."
  (dolist (name (set->list names)) (table-set! *new-names* name nil)))

(defun once-in-edit (key declare)
  "What DECLARE returns, the first time that KEY is asked for within one `edit-unit`."
  (table-ensure! *new-names* (list key) declare))

(defun name-in-use? (unit name)
  "Whether a new variable of UNIT cannot be called NAME."
  (or (find-symbol unit name)
      (table-has? *new-names* name)
      (when-let (nest (unit-nest unit)) (set-member? (nest-taken nest) name))
      (name-taken? unit name)))

(defun first-free (free? start)
  "A number from START on of which FREE? is true: the first, if those that are taken follow each other."
  (let widen ((taken (1- start)) (step 1))
    (if (free? (+ taken step))
        (let halve ((taken taken) (free (+ taken step)))
          (let ((middle (quotient (+ taken free) 2)))
            (cond ((= middle taken) free) ((free? middle) (halve taken middle)) (else (halve middle free)))))
        (widen (+ taken step) (if (< (- taken start) 8) 1 (* 2 step))))))

(define +longest-stem+ 56 "A name has at most 63 characters, and a number may have to follow its stem.")

(defun fresh-name (unit stem)
  "A name like STEM that UNIT does not use. A long one loses its middle, since its end says what it is for."
  (let* ((stem (join (split (str stem) "%") "_"))
         (excess (- (string-length stem) +longest-stem+))
         (stem (if (positive? excess) (str (substring stem 0 40) (substring stem (+ 40 excess))) stem)))
    (let ((numbered (lambda (number) (if (= number 1) (string->symbol stem) (symbol-append stem number)))))
      (numbered (first-free (lambda (number) (not (name-in-use? unit (numbered number)))) 1)))))

(defun declare-variable! (unit stem &key like (type *index-type*) shape attributes)
  "Declare a variable named after STEM within `edit-unit`, and return its name. It has the type of
the variable LIKE, or TYPE. SHAPE is a list of (bounds LOWER UPPER).

(define unit (read-unit \"examples/kernels.f90\" 'shift))
(define edited (edit-unit unit (lambda () (declare-variable! unit 'a :like 'a) `((,(find-loop unit 'i) nil)))))
(symbol-ref (find-symbol edited 'a2) :type) => (real 8)"
  (let ((name (fresh-name unit stem))
        (model (and like (or (find-symbol unit like) (table-ref *new-names* like)))))
    (add-symbol! `(symbol ,name :class variable :type ,(if model (symbol-ref model :type) type)
                          :shape ,shape :attributes (new ,@attributes)
                          :storage (local ,(unit-key unit) ,name 0)
                          :like ,(if (symbol-has? model 'new) (symbol-ref model :like) like)))
    name))

(defun declare-index! (unit stem role)
  "Declare, within `edit-unit`, the index of new loops that have the loop-role ROLE."
  (let ((name (declare-variable! unit stem)))
    (add-symbol! (append (pop! *new-symbols*) (list :role role)))
    name))

(defun reserve-name! (name)
  "Keep NAME from being given out again, and return it."
  (add-symbol! `(symbol ,name :class component :attributes (new)))
  name)

(defun fresh-construct-name! (unit stem)
  "A construct name like STEM that is reserved in the symbol table."
  (reserve-name! (fresh-name unit stem)))

(defun fresh-labels! (unit count)
  "COUNT labels that neither UNIT's source nor an edit uses; they are reserved in the symbol table."
  (let ((reservation (partial symbol-append "label%")))
    (map (lambda (_)
           (let ((label (first-free (lambda (label) (not (or (label-taken? unit label)
                                                             (name-in-use? unit (reservation label)))))
                                    9001)))
             (reserve-name! (reservation label))
             label))
         (range count))))

(defun drop-unused-symbols (unit)
  "UNIT without the variables that a pass declared and nothing mentions any more."
  (let ((used (list->set (mentioned-names (unit-body unit)))))
    (unit-with unit :symbols (remove (lambda (entry)
                                       (and (symbol-has? entry 'new)
                                            (member (symbol-ref entry :class) '(variable constant))
                                            (not (set-member? used (second entry)))))
                                     (unit-symbols unit)))))

(defun text-pieces (text)
  "TEXT cut into its words and the single characters between them."
  (let ((in-word? (lambda (piece) (string-contains? "abcdefghijklmnopqrstuvwxyz0123456789_" (substring piece 0 1)))))
    (reverse (fold (lambda (pieces letter)
                     (if (and pieces (in-word? letter) (in-word? (first pieces)))
                         (cons (str (first pieces) letter) (rest pieces))
                         (cons letter pieces)))
                   nil (split text "")))))

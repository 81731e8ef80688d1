;;; General functions that are not primitives.

(defparameter *arguments* nil
  "The arguments that follow the script's name on the command line, as strings.

  *arguments* => nil")

(define empty-set (set-of)
  "The set with no members.

  (set-size empty-set) => 0")

(defun constantly (value)
  "Return a function that takes any arguments and returns VALUE.

  (map (constantly 0) '(a b)) => (0 0)"
  (lambda (&rest _) value))

(defun complement (predicate)
  "Return a predicate that is true where PREDICATE is false.

  (filter (complement odd?) '(1 2)) => (2)"
  (lambda (&rest arguments) (not (apply predicate arguments))))

(defun compose (&rest functions)
  "Return a function that applies FUNCTIONS from the last to the first.

  ((compose 1+ *) 2 3) => 7"
  (match functions
    (nil identity)
    (`(,only) only)
    (`(,outer . ,others)
     (let ((inner (apply compose others)))
       (lambda (&rest arguments) (outer (apply inner arguments)))))))

(defun permutations (items)
  "Return every ordering of ITEMS, starting with the one given.

  (permutations '(a b c)) => ((a b c) (a c b) (b a c) (b c a) (c a b) (c b a))"
  (if (null? items)
      '(())
      (flatten-once
       (map-indexed (lambda (index item)
                      (map (lambda (others) (cons item others))
                           (permutations (append (take items index) (drop items (1+ index))))))
                    items))))

(defun pairs-of (items)
  "Return each pair of ITEMS once, the earlier element first.

  (pairs-of '(a b c)) => ((a b) (a c) (b c))"
  (match items
    (nil nil)
    (`(,item . ,later)
     (append (map (lambda (other) (list item other)) later) (pairs-of later)))))

(defun memoized (function)
  "Return FUNCTION of one argument, remembering its result for each."
  (let ((results (make-table)))
    (lambda (argument) (table-ensure! results argument (lambda () (function argument))))))

(defun with-entry (entries key value)
  "The list ENTRIES, each (KEY VALUE), with VALUE for KEY: in its place, or last."
  (table->list (list->table `(,@entries (,key ,value)))))

(defun string-characters (text)
  "The characters of TEXT, each as a string."
  (map (lambda (i) (substring text i (1+ i))) (range (string-length text))))

(defun padding (width)
  "A string of WIDTH spaces."
  (join (make-list width " ") ""))

(defun padded (value width)
  "VALUE as text, with blanks after it up to WIDTH."
  (str value (padding (max 0 (- width (string-length (str value)))))))

(defun round-number (number)
  "NUMBER as a default integer with two significant digits."
  (let next ((scale 1))
    (if (> (/ number scale) 100) (next (* scale 10)) (min 2000000000 (* scale (ceiling (/ number scale)))))))

(defun megabytes (bytes)
  "BYTES as megabytes, for a message."
  (format "~a MB" (/ (round (/ bytes 100000)) 10.0)))

(defun doc-summary (name)
  "The first sentence of the doc string of NAME, on one line."
  (let* ((doc (or (second (documentation name)) ""))
         (paragraph (join (split (first (split doc "\n\n")) "\n") " "))
         (sentences (split paragraph ". ")))
    (if (rest sentences) (str (first sentences) ".") paragraph)))

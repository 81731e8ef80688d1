;;; Finding one's way: help, apropos and the reference.

(defmacro help (&optional name)
  "Print how NAME is called, what it does and where it is defined.

  (first (split (with-output-to-string (help cons)) \"\\n\")) => \"(cons item list)\""
  (match name
    (nil '((internal print-introduction)))
    ((or `(quote ,name) name) `((internal print-help) ',name))))

(defun print-introduction ()
  "Print the commands that a newcomer needs."
  (print "\
(define u (first (fortran_front_end \"x.f90\")))   load a program and take its first unit
(help NAME)        how NAME is called and what it does
(apropos \"word\")   the functions that mention a word
(diff)  (undo)     show, or take back, the last change to a global
*1 *2 *3           the last three values; (show *1) prints one in full, (pp *1) as Lisp data
Tab completes, Ctrl-C stops an evaluation, Ctrl-D leaves.
"))

(defun help-text (usage doc)
  "USAGE on a line, with DOC indented below it."
  (join (cons usage (map (lambda (line) (if (equal? line "") line (str "  " line)))
                         (and doc (split doc "\n"))))
        "\n"))

(defun print-help (name)
  "Print the documentation of the global NAME."
  (let ((name (symbol-append name)))
    (match (documentation name)
      (nil (println name " is not defined; try (apropos \"" name "\")"))
      (`(,usage ,doc ,file ,line)
       (println (help-text usage doc))
       (println "  [" file (if line (str ":" line) "") (if (public-name? name) "" ", internal") "]")))))

(defun apropos (word)
  "Print the public names whose name or summary contains WORD, in any case; then those whose further
documentation does. A final e or s is left out of WORD, so that \"outline\" finds \"outlining\".

  (with-output-to-string (apropos \"set-size\"))
    => \"set-size  Return the number of members of SET.\\n\""
  (let* ((stem (word-stem (string-downcase (str word))))
         (mentions-word? (lambda (text) (string-contains? (string-downcase (str text)) stem)))
         (entries (map (lambda (name) (list name (doc-summary name)))
                       (filter (lambda (name) (or (mentions-word? name) (mentions-word? (doc-prose name))))
                               (public-names))))
         (width (apply max 0 (map (compose string-length str first) entries))))
    (unless entries
      (println "No public name mentions \"" word "\"."))
    (dolist (`(,name ,summary) (sort-by (lambda (entry) (or (position mentions-word? entry) 2)) entries))
      (println (string-trim (str name (padding (- width (string-length (str name)))) "  " summary))))))

(defun word-stem (word)
  "WORD without a final e or s, if enough is left."
  (if (and (> (string-length word) 5) (not (string-contains? word "-"))
           (or (string-suffix? "e" word) (string-suffix? "s" word)))
      (substring word 0 (1- (string-length word)))
      word))

(defun doc-prose (name)
  "The doc string of NAME without its examples."
  (join (remove (lambda (paragraph) (string-contains? paragraph "=>"))
                (split (or (second (documentation name)) "") "\n\n"))
        "\n"))

(defun reference-topic (file)
  "The part and the section of the reference that hold what FILE defines."
  (let* ((path (split (first (split (last (split file "lisp-lib/")) ".")) "/"))
         (section (join (split (join (split (last path) "_") " ") "-") " ")))
    (match path
      (`(,_) '("Special forms" nil))
      (`("src" "primitives" ,_) (list "Primitives" section))
      (`("src" "primitives" ,folder . ,_) (list "Primitives" folder))
      (_ (list (str "lisp-lib/" (join (butlast path) "/")) section)))))

(defun reference-text ()
  "The text of docs/reference.md."
  (let ((entries (map documentation (reference-names)))
        (topic (compose reference-topic third)))
    (with-output-to-string
      (print +reference-preface+)
      (dolist (`(,part . ,in-part)
               (group-by (compose first topic) (sort-by (compose reference-rank topic) entries)))
        (println "\n## " part)
        (dolist (`(,section . ,in-section) (group-by (compose second topic) in-part))
          (when section (println "\n### " section))
          (println "\n```text\n"
                   (join (map help-text (map first in-section) (map second in-section)) "\n\n")
                   "\n```"))))))

(defun reference-rank (topic)
  "A key that sorts the language before the library, for the TOPIC of a section."
  (cons (or (index-of (first topic) '("Special forms" "Primitives" "lisp-lib/prelude")) 3) topic))

(define +reference-preface+ "\
# Function reference

Every public name of [the Lisp](lisp.md), with examples that the tests run. `(help NAME)` prints the
same text. The constructor `make-NAME` of a record stands for its accessors too.

This page is generated from the doc strings, by `UPDATE_DOCS=1 scripts/test reference`.
" "What the reference starts with.")

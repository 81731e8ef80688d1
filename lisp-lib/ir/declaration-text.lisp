;;; Taking apart the text of a declaration or a directive, which the tree keeps whole.

(defun split-outside-parentheses (text separator)
  "TEXT in trimmed pieces between the SEPARATOR characters that no parentheses or brackets enclose."
  (let ((depth 0) (piece nil) (pieces nil))
    (dolist (character (append (string-characters text) (list separator)))
      (cond ((and (<= depth 0) (equal? character separator))
             (push! (string-trim (join (reverse piece) "")) pieces)
             (set! piece nil))
            (else (inc! depth (cond ((member character '("(" "[")) 1) ((member character '(")" "]")) -1) (else 0)))
                  (push! character piece))))
    (reverse pieces)))

(defun name-character? (character)
  "Whether CHARACTER can be part of a Fortran name."
  (string-contains? "abcdefghijklmnopqrstuvwxyz0123456789_$" (string-downcase character)))

(defun leading-name (text)
  "The name that TEXT starts with, in lower case."
  (string-downcase (join (take-while name-character? (string-characters text)) "")))

(defun parenthesized-length (text)
  "How many characters of TEXT the parentheses that it starts with take up; 0 if it starts with none."
  (let next ((characters (string-characters text)) (depth 0) (taken 0))
    (match characters
      (_ :when (and (zero? depth) (positive? taken)) taken)
      (`("(" . ,more) (next more (1+ depth) (1+ taken)))
      (`(,character . ,more) :when (positive? depth)
       (next more (if (equal? character ")") (1- depth) depth) (1+ taken)))
      (_ taken))))

(defun parsed-directive (unit statement)
  "The user's OpenMP directive STATEMENT in the form that a pass gives one; any other statement as it is."
  (match statement
    (`(directive ,id omp ,text) `(omp ,id ,@(parsed-clauses unit text)))
    (_ statement)))

(defun parsed-clauses (unit text)
  "The clauses in the directive TEXT."
  (let* ((text (string-trim text))
         (word (leading-name text))
         (after (string-trim (substring text (string-length word))))
         (width (parenthesized-length after)))
    (cond ((equal? text "") nil)
          ((equal? word "") (parsed-clauses unit (substring text 1)))
          ((zero? width) (cons (string->symbol word) (parsed-clauses unit after)))
          (else (let ((parts (split-outside-parentheses (substring after 1 (1- width)) ":")))
                  (cons `(clause ,(string->symbol word)
                                 ,(and (rest parts) (string->symbol (join (split (first parts) ".") "")))
                                 ,@(map (lambda (item) (try (parse-expression unit item) (catch _ `(text ,item))))
                                        (split-outside-parentheses (last parts) ",")))
                        (parsed-clauses unit (substring after width))))))))

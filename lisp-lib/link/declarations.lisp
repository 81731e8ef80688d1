;;; Where a name stands in a declaration, which the tree keeps as text, and giving an array one element.

(defrecord token "A name, a number, a string or one other character of a declaration. It is INNER? within
parentheses or an initial value."
  (text inner?))

(defun token-length (characters)
  "How many of CHARACTERS their first token takes."
  (match characters
    (`(,(and mark (or "'" "\"")) . ,more) (+ 2 (length (take-while (complement (partial equal? mark)) more))))
    (`(":" ":" . ,_) 2)
    (_ (max 1 (length (take-while name-character? characters))))))

(defun declaration-tokens (`(declaration ,_ ,_ ,text . ,_))
  "The tokens of this declaration, blanks too."
  (let next ((characters (string-characters text)) (depth 0) (initial? nil) (found nil))
    (if characters
        (let* ((size (token-length characters))
               (text (join (take characters size) "")))
          (next (drop characters size)
                (+ depth (match text ((or "(" "[") 1) ((or ")" "]") -1) (_ 0)))
                (if (zero? depth) (match text ("=" t) ("," nil) (_ initial?)) initial?)
                (cons (make-token :text text :inner? (or (positive? depth) initial?)) found)))
        (reverse found))))

(defun expression-words (declaration)
  "The names that the bounds, type parameters and initial values of DECLARATION may refer to."
  (match declaration
    (`(declaration ,_ ,(or 'use 'format 'implicit 'subroutine 'function) . ,_) nil)
    (`(declaration . ,_)
     (let ((tokens (declaration-tokens declaration)))
       (filter-map (lambda (`(,before ,token))
                     (and (token-inner? token) (not (equal? (token-text before) "%"))
                          (string->symbol (token-text token))))
                   (zip tokens (rest tokens)))))
    (_ nil)))

(defun declaration-renames (declaration)
  "Each (LOCAL ORIGINAL) of DECLARATION, if it is a USE statement."
  (and (matches? declaration `(declaration ,_ use . ,_))
       (let next ((texts (map token-text (declaration-tokens declaration))))
         (match texts
           (nil nil)
           (`(,local "=" ">" ,original . ,more) (cons (map string->symbol (list local original)) (next more)))
           (`(,_ . ,more) (next more))))))

(defun all-declarations (unit)
  "The declarations of UNIT and of its BLOCKs."
  (filter (lambda (statement) (statement-is? statement 'declaration))
          (append (unit-ref unit :declarations) (unit-statements unit))))

(defun own-declarations (unit)
  "The declarations of UNIT that are in no type definition and no interface."
  (let ((depth 0))
    (filter (match-lambda
             (`(declaration ,_ ,(or 'derived-type 'interface) . ,_) (inc! depth) nil)
             (`(declaration ,_ end ,text)
              (when (member (second (split text " ")) '("type" "interface")) (inc! depth -1))
              nil)
             (statement (and (zero? depth) (statement-is? statement 'declaration))))
            (unit-ref unit :declarations))))

(defun outer-token? (text token)
  "Whether TOKEN is TEXT, outside any parentheses or initial value."
  (and (equal? (token-text token) text) (not (token-inner? token))))

(defun shape-place (declaration name)
  "(BEFORE AFTER): the tokens up to NAME and those past its bounds, if DECLARATION gives it its shape; else nil."
  (when-let* ((tokens (declaration-tokens declaration))
              (start (1+ (or (position (partial outer-token? "::") tokens) 0)))
              (offset (position (partial outer-token? (str name)) (drop tokens start))))
    (let ((before (take tokens (+ start offset 1)))
          (after (drop tokens (+ start offset 1))))
      (cond ((and after (outer-token? "(" (first after))) (list before (drop-while token-inner? (rest after))))
            ((any (partial outer-token? "dimension") (take tokens start)) (list before after))
            (else nil)))))

(defun shape-declaration (unit name)
  "The declaration that gives the array NAME of UNIT its shape, or nil."
  (find (lambda (declaration) (shape-place declaration name)) (own-declarations unit)))

(defun without-storage (unit name)
  "UNIT with its array NAME, which has a `shape-declaration`, declared with one element."
  (let* ((old (shape-declaration unit name))
         (text (join (map (lambda (tokens) (join (map token-text tokens) "")) (shape-place old name)) "(1)")))
    (unit-with unit :declarations
               (replace-statements `((,old ((,@(take old 3) ,text)))) (unit-ref unit :declarations)))))

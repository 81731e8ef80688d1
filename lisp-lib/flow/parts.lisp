;;; A use of a record, by its name, by a callee or by an associate name, is a use of the parts that it may touch.

(defun effects-on-parts (unit effects)
  "EFFECTS, which a statement of UNIT has, with the uses of records spread over their parts."
  (if (unit-view unit)
      (let ((references (effects-references effects)))
        (effects-with effects
                      :references (append-map (partial spread-reference unit) references)
                      :shapes (unique (append (append-map (partial spread-shape unit) (effects-shapes effects))
                                              (append-map (partial shapes-used-by unit) references)))))
      effects))

(defun components-named (unit parts)
  "The components in the PARTS of a designator, up to any parent, whose components can also be named without it."
  (take-while (lambda (name) (not (symbol-has? (find-symbol unit name) 'parent))) (map car (rest parts))))

(defun reference-paths (unit reference)
  "Lists of components, one of which leads to each thing that REFERENCE may touch."
  (let* ((parts (reference-parts reference))
         (named (components-named unit parts))
         (call (reference-call reference)))
    (if (and parts call (not (reference-copy reference)) (= (length named) (length (rest parts))))
        (map (partial append named) (passing-paths call))
        (list named))))

(defun touched-paths (unit reference)
  "As `reference-paths`. A use that runs on past its designator still stays within the last component."
  (let ((designator (reference-designator reference)))
    (if (and (null? (reference-parts reference)) (not (reference-indirect reference))
             designator (eq? (designator-name designator) (reference-name reference)))
        (list (components-named unit (designator-parts designator)))
        (reference-paths unit reference))))

(defun path-prefix? (a b)
  "Whether the list of components A leads B."
  (or (null? a) (equal? a (take b (length a)))))

(defun spread-reference (unit reference)
  "REFERENCE as uses of the parts of its variable, and of what is left of that."
  (if-let (parts (record-parts unit (reference-variable reference)))
      (let* ((paths (touched-paths unit reference))
             (within? (lambda (path part) (path-prefix? (part-path part) path)))
             (touched (filter (lambda (part)
                                (any (lambda (path) (or (within? path part) (path-prefix? path (part-path part))))
                                     paths))
                              parts)))
        (append (and (not (every (lambda (path) (any (partial within? path) touched)) paths)) (list reference))
                (map (partial part-reference unit reference) touched)))
      (list reference)))

(defun part-reference (unit reference part)
  "The use of PART that REFERENCE, which is one of its record, makes. It is indirect, but a copy of the whole record
would see it, unless REFERENCE is indirect too."
  (let* ((parts (reference-parts reference))
         (subscripts (part-subscripts part (take parts (1+ (length (components-named unit parts)))))))
    (reference-with reference :variable part :origin reference :indirect t
                    :parts (and parts (list (cons (variable-name part) subscripts)))
                    :sure (and (reference-sure reference) (path-prefix? (map car (rest parts)) (part-path part))))))

(defun part-subscripts (part parts)
  "The subscripts of PART that the leading PARTS of a designator give; nil if they give none."
  (let ((steps (variable-steps part)))
    (and (any cdr (take parts (length steps)))
         (flatten-once (reverse (map-indexed (lambda (i `(,_ ,rank))
                                               (or (cdr (nth i parts)) (make-list rank '(range nil nil nil))))
                                             steps))))))

(defun movable-part? (variable)
  "Whether VARIABLE is a part that can lose its storage as a whole. Within an array of records, each has its own."
  (and (variable-whole variable) (not (under-array? (variable-steps variable)))
       (or (deferred-shape? variable) (variable-has? variable 'optional))))

(defun spread-shape (unit `(,mode ,variable))
  "This use of the allocation status of VARIABLE, and the changes to those of parts that go with it."
  (cons (list mode variable)
        (and (eq? mode 'write)
             (map (partial list mode)
                  (filter movable-part? (append (record-parts unit variable)
                                                (and (variable-whole variable) (variable-aliases unit variable))))))))

(defun shapes-used-by (unit reference)
  "(MODE PART) for each part whose allocation status REFERENCE, to a record that may hold it, reads alone or changes."
  (let ((variable (reference-variable reference)) (mode (reference-mode reference)))
    (and (not (type-bytes (variable-type variable)))
         (map (partial list mode)
              (filter movable-part?
                      (append (filter (lambda (part)
                                        (any (partial reaches-address? part) (touched-paths unit reference)))
                                      (record-parts unit variable))
                              (and (eq? mode 'write) (variable-aliases unit variable))))))))

(defun reaches-address? (part path)
  "Whether the components PATH take in where PART is stored, or where a record is that holds it."
  (let ((own (part-path part)))
    (and (<= (length path) (length own))
         (or (and (path-prefix? path own) (< (length path) (length own)))
             (and (path-prefix? (butlast path) own)
                  (equal? (list (last path)) (address-part (nth (1- (length path)) own))))))))

(defun find-part (unit variable path)
  "The part of VARIABLE that the components PATH lead to, or nil."
  (find (lambda (part) (equal? (part-path part) path)) (record-parts unit variable)))

(defun changed-records (references)
  "The set of the records whose parts REFERENCES write."
  (list->set (map (compose variable-name whole-variable reference-variable) (filter write-reference? references))))

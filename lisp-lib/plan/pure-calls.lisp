;;; Which calls of PURE procedures to write out: those whose loops can then be threaded.

(defun pure-calls (unit)
  "The pure-calls of UNIT that can be written out."
  (and (any (partial pure-work? (unit-program unit)) (getf (unit-outline unit) :callees))
       (not (or (unit-has? unit 'pure) (unit-has? unit 'elemental) (kept-off-threads? unit)))
       (filter-map (lambda (statement)
                     (when-let (site (and (statement-is? statement 'call 'assign) (statement-pure-call unit statement)))
                       (and (open-to-directives? unit statement) (null? (remarks-above unit statement))
                            (not (any (partial loop-threading unit) (counted-loops-around unit statement)))
                            (not (operand-of-nest? unit statement)) (can-write-out? unit site)
                            site)))
                   (running-statements (unit-body unit)))))

(defun operand-of-nest? (unit statement)
  "Whether STATEMENT may be one that an earlier run wrote, to evaluate a scalar of an array statement before its loops."
  (match statement
    (`(assign ,_ ,(and target `(var ,_)) ,_)
     (and (scalar-expression? unit target)
          (any (lambda (later) (member 'rewritten (map note-word (remarks-above unit later))))
               (drop-while (complement (partial same-statement? statement)) (statement-block unit statement)))))
    (_ nil)))

(defun with-calls-written-out (unit sites)
  "(UNIT STATEMENTS...): UNIT with the pure-calls SITES written out, and the statements for each."
  (let* ((replacements nil)
         (changed (edit-unit unit (lambda ()
                                    (set! replacements (map (partial written-out unit) sites))
                                    (zip (map pure-call-statement sites) replacements)))))
    (cons changed replacements)))

(defun with-pure-inlining (unit)
  "UNIT with the calls of PURE procedures written out that then have a loop to be threaded."
  (if-let (sites (pure-calls unit))
      (let* ((`(,trial . ,replacements) (with-calls-written-out unit sites))
             (gains? (lambda (statements)
                       (or (any (partial will-thread? trial) (filter do-loop? (all-statements statements)))
                           (threads-array-statement? trial (all-statements statements)))))
             (chosen (filter identity (map (lambda (site statements) (and (gains? statements) site))
                                           sites replacements))))
        (if (= (length chosen) (length sites)) trial (first (with-calls-written-out unit chosen))))
      unit))

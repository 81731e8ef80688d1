;;; When each thread can have its own copy of a variable.

(defun copy-obstacle (unit loop variable &optional with-parts?)
  "Why OpenMP cannot give each thread its own VARIABLE in LOOP, or nil. A record can be copied only WITH-PARTS?."
  (let* ((uses (variable-uses unit loop variable))
         (hidden (find (lambda (use) (reference-indirect (second use))) uses))
         (refusal (lambda (use why)
                    (refuse unit (or (first use) loop) 'not-private
                            (format "~a cannot be private: ~a" (variable-label variable) why)
                            :variable variable :other loop
                            :call-path (when-let (call (and use (reference-call (second use)))) (passing-path call))))))
    (cond (hidden (refusal hidden (if-let (call (reference-call (second hidden)))
                                      (format "~a uses the original" (last (passing-path call)))
                                      "it is also used under another name")))
          ((when-let (why (uncopyable-because unit variable)) (refusal (first uses) why)))
          ((holds-owners? unit variable) (refusal (first uses) "a copy would share what its pointers point to"))
          ((and (not with-parts?) (record-parts unit variable)) (refusal (first uses) "its components are used"))
          ((not (name-visible? unit loop (variable-name variable)))
           (refusal (first uses) "its name means something else, or nothing, where the loop starts"))
          (else (reallocation-obstacle unit loop variable)))))

(defun uncopyable-because (unit variable)
  "Why VARIABLE can never stand in a PRIVATE clause, or nil."
  (cond ((per-thread? unit variable) "it is THREADPRIVATE")
        ((variable-whole variable) "it is a component")
        ((and (variable-has? variable 'coarray) (or (variable-shape variable) (deferred-shape? variable)))
         "it is a coarray")
        ((assumed-size? variable) "its size is not declared")
        ((any (partial type-has? (variable-type variable)) '(pointers allocatables procedures polymorphic))
         "its type holds more than plain data")
        ((and (variable-has? variable 'dummy) (unit-has? unit 'has-entries)) "an ENTRY may not have it as an argument")
        ((and (variable-has? variable 'allocatable) (eq? (type-class (variable-type variable)) 'character))
         "its length may change")
        (else (any (lambda (`(,attribute ,why)) (and (variable-has? variable attribute) why))
                   '((pointer "it is a pointer") (optional "it may be absent") (equivalenced "it is in an EQUIVALENCE")
                     (in-namelist "it is in a NAMELIST") (in-statement-function "a statement function uses it")
                     (protected "it is PROTECTED"))))))

(defun exposed-reads (unit loop variable)
  "Each (ACCESS REGION...) by which an iteration of LOOP may read a value of VARIABLE from before it."
  (when-let (reads (and (set-member? (first (scalar-exposure unit loop)) (variable-name variable))
                        (exposure-reads (variable-exposure unit loop variable))))
    (and (not (and (worth-tracing? unit loop variable reads) (stores-before-reads? unit loop variable))) reads)))

(defun worth-tracing? (unit loop variable reads)
  "Whether the array VARIABLE, with the exposed READS, looks like work space of LOOP whose sizes may be constants."
  (and (variable-shape variable) (or (variable-bytes variable) (closed-program? (unit-program unit)))
       (do-loop? loop) (or (inner-loops loop) (may-call-within? loop))
       (any write-use? (variable-uses unit loop variable))
       (not (any (lambda (`(,access . ,_)) (occurs? (span-atom (loop-span unit loop))
                                                    (region-constraints (access-region access))))
                 reads))))

(defun map-inflows (unit loop variable f)
  "Call F on each conflict by which a value of VARIABLE may pass between iterations of LOOP, until it
returns something true; return that."
  (let ((writes (delay (distinct-accesses (filter write-access? (variable-accesses unit loop variable)))))
        (depth (loop-depth unit loop)))
    (any (lambda (exposed)
           (any (lambda (read)
                  (any (lambda (write)
                         (and (regions-may-meet? write read depth)
                              (when-let (conflict (carried-conflict unit loop write read)) (f conflict))))
                       (force writes)))
                (uncovered-accesses unit exposed)))
         (exposed-reads unit loop variable))))

(defun holds-results? (unit loop variable)
  "Whether each iteration of LOOP stores only elements of VARIABLE of its own, which are needed afterwards."
  (let ((span (loop-span unit loop)))
    (and (every (lambda (access)
                  (or (not (write-access? access))
                      (any (lambda (point) (separating-value? unit loop span (second point)))
                           (region-points (access-region access)))))
                (variable-accesses unit loop variable))
         (needed-after? unit loop variable))))

(defun needed-after? (unit loop variable)
  "Whether a value that LOOP leaves in VARIABLE may be read."
  (and (live-after-loop? unit loop (variable-name variable))
       (not (dead-global? unit loop variable))
       (or (if-let (nest (unit-nest unit))
               (set-member? (nest-live-out nest) (variable-name variable))
               (outlives-call? unit variable))
           (variable-aliases unit variable) (used-aliases unit nil variable) (finalizer-reads? unit variable)
           (not (reads-confined? unit (map statement-id (filter do-loop? (statement-ancestors unit loop))) variable)))))

(defanalysis reading-loops (unit variable)
  "The different lists of counted loops, outermost first, that stand around a read of VARIABLE in UNIT."
  (map (lambda (`(,_ ,loops . ,_)) (reverse loops))
       (group-by (lambda (loops) (and loops (statement-id (first loops))))
                 (map (lambda (use) (filter do-loop? (statement-ancestors unit (first use))))
                      (remove (lambda (use) (or (write-use? use) (only-allocates? use)))
                              (variable-uses unit nil variable))))))

(defun only-allocates? (`(,statement ,reference))
  "Whether this use of an array of numbers only allocates or frees it."
  (and (type-bytes (variable-type (reference-variable reference))) (not (reference-indirect reference))
       (match statement
         (`(allocation ,_ ,_ ,options . ,objects)
          (and (every (lambda (object) (member (car object) '(var element))) objects)
               (not (mentions? (cons options (map cddr objects)) (reference-name reference)))))
         (_ nil))))

(defanalysis reads-confined? (unit around variable)
  "Whether each read of VARIABLE in UNIT is of a value stored in the same iteration of a loop whose id is not in
AROUND."
  (every (lambda (loops)
           (when-let (owner (find (lambda (other) (not (member (statement-id other) around))) loops))
             (or (eq? (loop-index owner) (variable-name variable))
                 (null? (exposed-reads unit owner variable)))))
         (reading-loops unit variable)))

(defun lost-stores (unit loop variable)
  "Each (ACCESS SYSTEM...) for a write to VARIABLE that a later iteration of LOOP may not repeat, with
the systems under which it does not."
  (and (not (set-member? (second (scalar-exposure unit loop)) (variable-name variable)))
       (let* ((span (loop-span unit loop))
              (depth (span-depth span))
              (written (map (lambda (filled) (region-with filled :system (other-instance depth (region-system filled))))
                            (exposure-must-writes (variable-exposure unit loop variable)))))
         (filter-map (lambda (write)
                       (let* ((systems (must-write-systems (access-region write) written))
                              (known (append (other-instance depth (span-bounds span))
                                             (bounded-access-system unit write)))
                              (pieces (append-map (lambda (order)
                                                    (uncovered-pieces (defined-for (append order known)
                                                                                   (access-region write) systems)
                                                                      systems))
                                                  (later-iteration-cases span))))
                         (and pieces (cons write pieces))))
                     (distinct-accesses (filter write-access? (variable-accesses unit loop variable)))))))

(defun lost-store-refusal (unit loop variable write)
  "The refusal for the access WRITE, whose value the last iteration of LOOP may not hold."
  (refuse unit (access-statement write) 'last-value
          (format "~a is needed after the loop, and the last iteration may not store all that earlier ones did"
                  (variable-label variable))
          :variable variable :other loop))

;;; A loop whose exits depend only on data that it does not change. A search finds the first iteration that leaves, a
;;; counted loop does those before it, and the loop as it was goes on from there, so it leaves just as it did.

(defun leaving-block? (unit loop body)
  "Whether the block BODY of an IF ends in a jump out of LOOP, and is entered only at its start."
  (when-let (jump (last body))
    (and (statement-is? jump 'exit 'cycle 'return 'goto) (not (falls-through? unit jump))
         (every (lambda (target) (leaves? unit target loop)) (jump-targets unit jump))
         (not (entered-by-jump? unit body)))))

(defun leaving-blocks (unit loop body)
  "The blocks in BODY that leave LOOP, and around which stand only IF constructs."
  (append-map (lambda (inner) (if (leaving-block? unit loop inner) (list inner) (leaving-blocks unit loop inner)))
              (append-map statement-blocks (filter (lambda (statement) (statement-is? statement 'if)) body))))

(defun leaving-statements (unit loop)
  "The statements in the `leaving-blocks` of LOOP."
  (all-statements (flatten-once (leaving-blocks unit loop (loop-body loop)))))

(defun staying-body (unit loop)
  "The body of LOOP in an iteration that does not leave. It holds only along with the `exit-search`."
  (let within ((body (loop-body loop)))
    (append-map (lambda (statement)
                  (match statement
                    (`(if ,_ nil ,_ ,then ,otherwise) :when (leaving-block? unit loop then) (within otherwise))
                    (`(if ,_ nil ,_ ,then ,otherwise) :when (leaving-block? unit loop otherwise) (within then))
                    (`(if . ,_) :when (leaving-blocks unit loop (list statement))
                     (let ((branch (map-blocks (lambda (inner) (and (not (leaving-block? unit loop inner))
                                                                    (within inner)))
                                               statement)))
                       (and (any identity (statement-blocks branch)) (list branch))))
                    (_ (list statement))))
                body)))

(defun exit-search (unit loop)
  "The body of a loop that leaves in the same iteration as LOOP, and that can run before LOOP starts; or nil."
  (let ((staying (loop-with loop :body (staying-body unit loop)))
        (leading (reverse (drop-while (lambda (statement) (null? (leaving-blocks unit loop (list statement))))
                                      (reverse (loop-body loop)))))
        (edits (append-map (lambda (`(,head . ,others))
                             `((,head (,(new-statement 'exit nil))) ,@(map (lambda (other) (list other nil)) others)))
                           (leaving-blocks unit loop (loop-body loop)))))
    (and (literal-step loop) (loop-slice unit loop leading edits staying))))

(defun split-at-exit (unit loop search)
  "(UNIT VERSION), where VERSION does the iterations of LOOP before the one that its `exit-search` SEARCH finds."
  (with-versions unit loop
                 (lambda (asserted)
                   (let* ((found `(var ,(declare-variable! unit (str (display-name (loop-index loop)) "_exit")
                                                           :like (loop-index loop))))
                          (version (loop-with (loop-copy-with unit loop (staying-body unit loop))
                                              :to (minus found (literal-step loop)))))
                     `(,version
                       ,(new-note 'serial "finds the iteration that leaves the loop")
                       ,(loop-copy-with unit loop search)
                       ,(new-assignment found (loop-variable loop))
                       ,@(asserted version)
                       ,(new-note 'serial "the iteration that leaves the loop, if there is one")
                       ,(loop-with loop :from found))))))

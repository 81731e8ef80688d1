;;; The directives of a pipeline. It advances in waves, each a parallel loop over the pieces that are ready. So threads
;;; wait only in the OpenMP library, which gives up a core that another thread needs.

(defun wave-directive (sharings private &optional schedule)
  "The directive for one wave of a pipeline, with SHARINGS, the further variables PRIVATE and a SCHEDULE."
  (with-private (apply new-directive 'parallel 'do
                       (loop-clauses (make-parallel-loop :sharings sharings :schedule schedule)))
                private))

(defun waves-in-region (unit fronts sharings private condition)
  "The loop FRONTS, whose one loop is a wave with SHARINGS, in a region that starts threads if there is no CONDITION or
it holds. Each thread keeps the variables PRIVATE throughout, since an array would be allocated again for each wave."
  (let* ((`(omp ,id parallel . ,clauses) (wave-directive sharings nil '(static)))
         (wave (with-plain-control unit (first (loop-body fronts)) (partial list `(omp ,id ,@clauses))))
         (bounds (map third (filter (lambda (statement) (statement-is? statement 'assign)) wave))))
    (list (apply new-directive 'parallel `(clause private nil ,@(unique (append private bounds)))
                 (and condition `((clause if nil ,condition))))
          (loop-with fronts :body wave)
          (new-directive 'end 'parallel))))

(defun team-count (count)
  "Statements that set the variable COUNT to the number of threads, with no call that a serial build would lack."
  (list (new-assignment count 0)
        (new-directive 'parallel `(clause reduction + ,count))
        (new-assignment count `(+ ,count 1))
        (new-directive 'end 'parallel)))

(defun with-band (unit block make-edits)
  "UNIT with the THREADPRIVATE COMMON BLOCK that holds a thread's band of rows, and with the edits that MAKE-EDITS
returns for its variables (FIRST-ROW ROW-COUNT). A count of 0 stands for all rows."
  (let* ((names nil)
         (edited (edit-unit unit (lambda ()
                                   (set! names (map (partial declare-in-common! unit block)
                                                    '(band_first band_rows) '(0 4)))
                                   (make-edits (map (partial list 'var) names))))))
    (unit-with edited :declarations
               `(,@(unit-ref edited :declarations)
                 ,(new-statement 'declaration 'common (format "common /~a/ ~a" block (join names ", ")) block)
                 ,(new-directive `(clause threadprivate nil (text ,(format "/~a/" block))))))))

(defun declare-in-common! (unit block stem offset)
  "Declare, within `edit-unit`, an integer named after STEM that lies at OFFSET in the COMMON BLOCK."
  (let ((name (fresh-name unit stem)))
    (add-symbol! `(symbol ,name :class variable :type ,+default-integer+ :attributes (new)
                          :storage (common ,block ,offset)))
    name))

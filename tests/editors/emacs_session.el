;;; Edits, saves and applies the quick fix as a user would, and prints what Emacs showed as JSON.  -*- lexical-binding: t -*-

(require 'json)

(defun await (what condition)
  (with-timeout (60 (error "Timed out waiting for %s" what))
    (while (not (funcall condition))
      (accept-process-output nil 0.05))))

(defun await-status (text)
  (await text (lambda () (equal (scip-fresh-mode-line) text))))

(defun await-diagnostics ()
  (await "diagnostics" (lambda () (flymake-start) (flymake-diagnostics)))
  (flymake-diagnostics))

(defun visit (file)
  (find-file file)
  (js-mode)
  (eglot-ensure)
  (run-hooks 'post-command-hook))

(let ((top default-directory) seen)
  (visit "src/cart.ts")
  (await-status "SCIP: fresh")

  (insert "// A cart.\n")
  (save-buffer)
  (await-status "SCIP: stale")
  (let ((texts (lambda () (mapconcat #'flymake-diagnostic-text (await-diagnostics) "\n"))))
    (await "the first line's mark" (lambda () (string-match-p "changed" (funcall texts))))
    (push (cons "message" (funcall texts)) seen))

  (visit (expand-file-name "src/wide.ts" top))
  (let* ((starts (mapcar #'flymake-diagnostic-beg (await-diagnostics)))
         (last (car (flymake-diagnostics (apply #'max starts)))))
    (push (cons "marked" (buffer-substring-no-properties (flymake-diagnostic-beg last)
                                                         (flymake-diagnostic-end last)))
          seen))

  (switch-to-buffer "cart.ts")
  (let ((last-nonmenu-event t)
        (completing-read-function
         (lambda (_prompt items &rest _)
           (push (cons "fixes" (vconcat (all-completions "" items))) seen)
           (car (all-completions "" items)))))
    (eglot-code-actions (point-min) (1+ (point-min)) nil t))
  (push (cons "after the fix returned" (scip-fresh-mode-line)) seen)
  (await-status "SCIP: fresh")
  (await "no diagnostics" (lambda () (flymake-start) (not (flymake-diagnostics))))

  (eglot-shutdown (eglot-current-server) nil 30)
  (princ (json-encode seen)))

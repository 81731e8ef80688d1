program cells
  use plate, only: n
  print '(a, i0)', 'cells: ', n*n
end program

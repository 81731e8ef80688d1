! The index of a DO CONCURRENT may be read where its name does not stand: it must keep its meaning there.
program p
  implicit none
  integer, parameter :: n = 300
  integer :: a(n), b(n), c(n), d(n), e(n, 4), w(n), i, j, k, offset
  offset(k) = k + i
  i = 7
  do concurrent (i = 1:n)
    a(i) = offset(2)
  end do
  i = 7
  do concurrent (i = 1:n)
    b(i) = i + outer_index()
  end do
  w = 0
  do concurrent (i = 1:n)
    associate (at => i, cell => d(i))
      w(at) = 3*at
      cell = at
      c(i) = w(at) + 1
    end associate
  end do
  print *, sum(a), sum(b), sum(c), sum(d), sum(w)
  do concurrent (i = 1:n)
    a(i) = len([character(len=mod(i, 5)) :: 'abcdef'])
  end do
  do concurrent (i = 1:n, j = 1:4, mod(i + j, 3) /= 5)
    e(i, j) = sum([(i*j, j = 1, 3)]) + j
  end do
  do concurrent (i = 1:n)
    forall (j = 1:4) e(i, j) = e(i, j) + i
  end do
  print *, sum(a), sum(e)
contains
  pure integer function outer_index()
    outer_index = i
  end function
end program

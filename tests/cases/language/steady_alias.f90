! The step of k is another name for m, which the outer loop changes.
program p
  integer :: a(3000), i, j, k, m
  a = 1; k = 0; m = 1
  associate (d => m)
    do i = 1, 3
      ! expect: serial
      do j = 1, 1000
        a(j + k) = a(j + i - 1) + 1
      end do
      m = m + 1
      k = k + d
    end do
  end associate
  print *, sum(a)
end

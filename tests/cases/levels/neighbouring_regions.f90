! Short loops that run again and again share one region.
program neighbouring_regions
  real(8), save :: u(0:201,0:121), v(0:201,0:121)
  u = 0; v = 0; u(100,60) = 1
  do k = 1, 30
    ! level: threaded
    do j = 1, 120
      do i = 1, 200
        v(i,j) = u(i-1,j) + u(i+1,j) + u(i,j-1)/(1 + u(i,j+1))
      end do
    end do
    ! level: in one region with its neighbours
    do j = 1, 120
      do i = 1, 200
        u(i,j) = (v(i,j-1) + v(i,121-j) + v(i,j))/4
      end do
    end do
    if (u(100,60) < 0) print *, 'negative'
  end do
  print *, u(98:102,61)
end program
